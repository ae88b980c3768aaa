#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "agent/classfile/bytecode.h"

// The attribute StackMapTable, which tells the verifier the types at each branch target.

namespace jloupe::agent::classfile {

struct VerificationType {
  enum Tag : std::uint8_t {
    kTop,
    kInteger,
    kFloat,
    kDouble,
    kLong,
    kNull,
    kUninitializedThis,
    kObject,
    kUninitialized,
  };

  Tag tag = kTop;
  std::uint16_t value =
      0;  // An object's class, or the offset of the `new` of an uninitialized one.

  bool operator==(const VerificationType&) const = default;
};

struct StackMapFrame {
  std::size_t offset = 0;
  std::vector<VerificationType> locals;  // A long or a double is one entry for two locals.
  std::vector<VerificationType> stack;

  // Adds a long at that local, which lies past all others.
  void addLong(std::size_t local);
};

// Visits each frame whole, however the table abbreviates it.
void readStackMap(std::string_view attribute, ClassFile& file, const Method& method,
                  const std::function<void(StackMapFrame)>& visit);

class StackMapWriter {
 public:
  // In the order of their offsets. Throws CannotRewrite.
  void add(StackMapFrame frame);
  [[nodiscard]] std::string encode() const;

 private:
  ByteWriter frames_;
  std::size_t count_ = 0;
  StackMapFrame last_;
};

}  // namespace jloupe::agent::classfile
