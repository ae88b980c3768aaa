#pragma once

#include <cstddef>
#include <cstdint>

#include "agent/hotspot/layout.h"
#include "agent/store/record_table.h"

// A compiled method's debug info. Signal-safe. It is sure to be whole only for a method on the
// calling thread's own stack.

namespace jloupe::agent {

constexpr std::uint16_t kMaxScopes = 1024;  // At one place.

// Says which inlined methods are active in the code that ends at `pc_offset`.
struct DebugRecord {
  std::int32_t pc_offset = -1;
  std::uint32_t scope_offset = 0;  // 0 for none: the code belongs to the compiled method itself.
};

// In the order of their pcs.
class DebugRecords {
 public:
  DebugRecords(const CompiledMethodLayout& layout, Address blob);

  [[nodiscard]] std::size_t size() const { return size_; }
  DebugRecord operator[](std::size_t index) const;
  [[nodiscard]] DebugRecord atOrAbove(std::int32_t pc_offset) const;

 private:
  const CompiledMethodLayout& layout_;
  Address first_;
  std::size_t size_ = 0;
};

struct VmScope {
  Address method;
  std::int32_t bytecode_index;
  std::uint32_t caller_offset;  // 0 for none.
};

VmScope scopeAt(const VmLayout& vm, Address blob, std::uint32_t offset);

// These give None if a method is invalid or the table is full.

// Makes a CompiledLocation, still unpublished.
RecordId recordScopes(const VmLayout& vm, RecordTable& records, Address blob, DebugRecord record);
RecordId recordCompiledCode(const VmLayout& vm, RecordTable& records, Address blob);

}  // namespace jloupe::agent
