#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string_view>

#include "tool/import/jfr/format/cursor.h"
#include "tool/import/jfr/format/metadata.h"

// Values, read as their metadata describes them. All of it throws Malformed.

namespace jloupe::tool::jfr_import {

inline constexpr int kDeepestStruct = 16;

void skipValue(Cursor& cursor, const Type& type, int depth = 0);

// An event or a constant, split into its fields. A field that the type lacks reads as 0 or empty.
class Record {
 public:
  Record(const Type& type, Cursor& cursor);

  [[nodiscard]] const Type& type() const { return *type_; }
  [[nodiscard]] const Field* field(std::string_view name) const;

  // An integer, a boolean or a constant's key.
  [[nodiscard]] std::uint64_t number(std::size_t index) const {
    return index < values_.size() ? values_[index].number : 0;
  }
  [[nodiscard]] std::uint64_t number(std::string_view name) const {
    return number(type_->indexOf(name));
  }
  // The encoded value.
  [[nodiscard]] std::string_view bytes(std::size_t index) const {
    return index < values_.size() ? values_[index].bytes : std::string_view();
  }
  [[nodiscard]] std::string_view bytes(std::string_view name) const {
    return bytes(type_->indexOf(name));
  }

 private:
  struct Value {
    std::uint64_t number;
    std::string_view bytes;
  };

  const Type* type_;
  absl::InlinedVector<Value, 8> values_;
};

}  // namespace jloupe::tool::jfr_import
