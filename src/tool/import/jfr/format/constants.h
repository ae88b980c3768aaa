#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/events/schema/field.h"
#include "tool/import/jfr/format/chunk.h"
#include "tool/import/jfr/format/key_index.h"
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
  template <jfr::TypeId Id>
  [[nodiscard]] std::optional<Record> find(schema::Ref<Id> reference) const {
    return find(poolOf(Id), reference.key);
  }
  // The constant that a field refers to.
  [[nodiscard]] std::optional<Record> follow(const Record& record, std::string_view field) const;

  // A string, whether in place, pooled, or wrapped in a constant of one field such as a symbol.
  [[nodiscard]] std::string text(const Record& record, std::string_view field,
                                 std::size_t longest = Cursor::kLongestString) const;
  [[nodiscard]] std::string text(const Record& record, std::size_t index,
                                 std::size_t longest = Cursor::kLongestString) const;
  template <jfr::TypeId Id>
  [[nodiscard]] std::string text(schema::Ref<Id> reference) const {
    return text(poolOf(Id), reference.key);
  }
  [[nodiscard]] std::string text(const Type* pool, std::uint64_t key,
                                 std::size_t longest = Cursor::kLongestString) const;

  // A pool's constants in file order, each key once.
  struct Pool {
    KeyIndex positions;
    std::vector<std::string_view> values;
  };

  [[nodiscard]] const Pool& pool(const Type* type) const {
    return type == nullptr ? pools_.back() : pools_[type->position];
  }

 private:
  [[nodiscard]] std::optional<std::string_view> bytesOf(const Type* type, std::uint64_t key) const;
  [[nodiscard]] const Type* poolOf(jfr::TypeId id) const {
    return known_types_[static_cast<std::size_t>(id)];
  }
  [[nodiscard]] std::string decodeString(std::string_view bytes, std::size_t longest) const;

  std::array<const Type*, 256> known_types_{};  // The chunk's type of the same name, by TypeId.
  std::vector<Pool> pools_;                     // By the position of the type, then an empty one.
};

}  // namespace jloupe::tool::jfr_import
