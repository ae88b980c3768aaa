#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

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
  // An empty record for an index beyond either end.
  DebugRecord operator[](std::size_t index) const;
  // The index of the first record at or above the offset, or the size.
  [[nodiscard]] std::size_t indexAtOrAbove(std::int32_t pc_offset) const;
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
// That one and its callers.
std::uint16_t countScopes(const VmLayout& vm, Address blob, std::uint32_t offset);

// Whether the compilation has records only at safepoints. A native method's wrapper needs no more.
inline bool isCoarse(const VmLayout& vm, Address blob) {
  return vm.compiled.compile_id.of(blob) < vm.first_detailed_compile_id &&
         vm.compiled.tier.of(blob) != 0;
}

Compiler compilerOf(const CompiledMethodLayout& layout, Address blob);

// Whose code an instruction is: a scope and its callers.
struct Attribution {
  std::uint32_t scope_offset = 0;
  std::optional<std::int32_t> bytecode_index{};  // In place of that scope's own.
  bool may_be_inlined = false;  // It may as well be of a method that is inlined in that scope.

  bool operator==(const Attribution&) const = default;
};

// These give None if a method is invalid or the table is full.

// Makes a CompiledLocation, still unpublished.
RecordId recordScopes(const VmLayout& vm, RecordTable& records, Address blob,
                      const Attribution& place);
// A MethodRecord for the frame `(inlined code)`.
RecordId recordInlinedCode(RecordTable& records);
RecordId recordCompiledCode(const VmLayout& vm, RecordTable& records, Address blob);

}  // namespace jloupe::agent
