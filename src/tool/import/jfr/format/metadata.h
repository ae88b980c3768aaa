#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "tool/profile/other/event_fields.h"

namespace jloupe::tool::jfr_import {

struct Type;

enum class Encoding : std::uint8_t { Varint, Key, Byte, Float, Double, String, Struct, Unknown };

enum class TickUnit : std::uint8_t { None, Timestamp, Timespan };

struct Field {
  std::string name;
  const Type* type = nullptr;  // Null only if the encoding is unknown.
  Encoding encoding = Encoding::Unknown;
  TickUnit ticks = TickUnit::None;
  bool is_array = false;
  bool is_unsigned = false;
  FieldUnit unit = FieldUnit::Plain;
  std::int64_t nanos_per_unit = 1;  // Of a time that is not in ticks.
};

struct Type {
  std::uint64_t id = 0;
  std::size_t position = 0;  // Among the chunk's types.
  std::string name;
  std::vector<Field> fields;
  Encoding encoding = Encoding::Unknown;  // Of a value that is stored in place.
  bool only_varints = false;              // Its fields are all single numbers or keys.

  // The number of fields if there is no such field.
  [[nodiscard]] std::size_t indexOf(std::string_view field) const;
};

// Stock readers take an id to mean one type in all chunks of a file. jloupe's are below this.
inline constexpr std::uint64_t kIdsOfJloupe = 256;

// The types that a chunk declares. Nothing about a type's id or layout is assumed.
class Metadata {
 public:
  // From a metadata event's bytes after its id. Throws Malformed.
  explicit Metadata(std::string_view bytes);
  Metadata(const Metadata&) = delete;
  Metadata& operator=(const Metadata&) = delete;

  [[nodiscard]] const Type* find(std::uint64_t id) const;
  [[nodiscard]] const Type* find(std::string_view name) const;
  [[nodiscard]] const std::deque<Type>& types() const { return types_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  // Whether the chunk is the JDK's, from beside the recording of jloupe's that it follows.
  [[nodiscard]] bool standsBeside() const { return stands_beside_; }
  // The bytes that say so, and add kIdsOfJloupe to each id of a type.
  [[nodiscard]] std::string bytesForBeside() const;

 private:
  std::string bytes_;
  bool stands_beside_ = false;
  std::deque<Type> types_;
  absl::flat_hash_map<std::uint64_t, const Type*> by_id_;
  absl::flat_hash_map<std::string_view, const Type*> by_name_;
};

}  // namespace jloupe::tool::jfr_import
