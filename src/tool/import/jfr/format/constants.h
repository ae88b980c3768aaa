#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tool/import/jfr/format/chunk.h"
#include "tool/import/jfr/format/record.h"

namespace jloupe::tool::jfr_import {

// Calls `visit` for each constant of a checkpoint, with its encoded value. Throws Malformed.
void forEachConstant(
    Cursor checkpoint, const Metadata& metadata,
    absl::FunctionRef<void(const Type&, std::uint64_t key, std::string_view value)> visit);

// An index of a chunk's constant pools. A constant is decoded only when it is asked for.
class Constants {
 public:
  Constants(const Chunk& chunk, Damage& damage);

  [[nodiscard]] std::optional<Record> find(const Type* pool, std::uint64_t key) const;
  // The constant that a field refers to.
  [[nodiscard]] std::optional<Record> follow(const Record& record, std::string_view field) const;

  // A string, whether in place, pooled, or wrapped in a constant of one field such as a symbol.
  [[nodiscard]] std::string text(const Record& record, std::string_view field,
                                 std::size_t longest = Cursor::kLongestString) const;
  [[nodiscard]] std::string text(const Type* pool, std::uint64_t key,
                                 std::size_t longest = Cursor::kLongestString) const;

  [[nodiscard]] std::optional<std::string_view> bytesOf(const Type* pool, std::uint64_t key) const;

 private:
  struct Place {
    std::uint32_t offset;
    std::uint32_t size;
  };
  using Pool = absl::flat_hash_map<std::uint64_t, Place>;

  [[nodiscard]] std::string decodeString(std::string_view bytes, std::size_t longest) const;

  std::string_view bytes_;
  const Type* string_type_;
  absl::flat_hash_map<const Type*, Pool> pools_;
};

}  // namespace jloupe::tool::jfr_import
