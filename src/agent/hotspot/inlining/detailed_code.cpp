#include "agent/hotspot/inlining/detailed_code.h"

#include <algorithm>

#include "agent/arch/instructions.h"
#include "agent/arch/slow_instructions.h"
#include "agent/hotspot/inlining/bytecodes.h"
#include "agent/hotspot/inlining/inner_loop.h"

namespace jloupe::agent {
namespace {

using arch::SlowOperation;

// A call may be replaced by an intrinsic's instructions, but none has a signed division.
bool mayCompileTo(BytecodeKind kind, SlowOperation operation) {
  switch (kind) {
    case BytecodeKind::Plain: return false;
    case BytecodeKind::IntegerDivision: return operation == SlowOperation::IntegerDivision;
    case BytecodeKind::FloatDivision: return operation == SlowOperation::FloatDivision;
    case BytecodeKind::Call: return operation != SlowOperation::IntegerDivision;
    case BytecodeKind::Ordering: return operation == SlowOperation::Atomic;
    case BytecodeKind::Unknown: break;
  }
  return true;
}

bool mayCause(const VmLayout& vm, Address blob, DebugRecord record, SlowOperation operation) {
  constexpr std::uint16_t kSynchronizedModifier = 0x20;
  const Address method = scopeAt(vm, blob, record.scope_offset).method;
  const std::uint16_t modifiers = vm.method.access_flags.of(method);
  if ((modifiers & kNativeModifier) != 0 ||
      ((modifiers & kSynchronizedModifier) != 0 && operation == SlowOperation::Atomic)) {
    return true;
  }
  for (BytecodeReader bytecode(vm, method); bytecode.next();) {
    if (mayCompileTo(bytecode.kind(), operation)) return true;
  }
  return false;
}

// Nothing if the record's method has no such division. If it has several, it is unknown which.
std::optional<Attribution> divisionIn(const VmLayout& vm, Address blob, DebugRecord record,
                                      BytecodeKind division) {
  std::optional<Attribution> found;
  for (BytecodeReader bytecode(vm, scopeAt(vm, blob, record.scope_offset).method);
       bytecode.next();) {
    const bool may_hide_another = found && bytecode.kind() == BytecodeKind::Unknown;
    if (bytecode.kind() != division && !may_hide_another) continue;
    found = {.scope_offset = record.scope_offset,
             .bytecode_index = found ? kUnknownBytecodeIndex : bytecode.index()};
  }
  return found;
}

constexpr std::size_t kFarthestNeighbour = 4;

// C2 gives most divisions of an unrolled loop to the loop's line. The true line is certain if the
// record's method has just one integer division, and no other method nearby has any.
std::optional<Attribution> soleIntegerDivision(const VmLayout& vm, Address blob,
                                               const DebugRecords& records, std::size_t index) {
  constexpr BytecodeKind kDivision = BytecodeKind::IntegerDivision;
  const Address method = scopeAt(vm, blob, records[index].scope_offset).method;
  if ((vm.method.access_flags.of(method) & kNativeModifier) != 0) return std::nullopt;
  const auto found = divisionIn(vm, blob, records[index], kDivision);
  if (!found || found->bytecode_index == kUnknownBytecodeIndex) return std::nullopt;
  for (std::size_t distance = 1; distance <= kFarthestNeighbour; ++distance) {
    for (const DebugRecord neighbour : {records[index - distance], records[index + distance]}) {
      if (neighbour.scope_offset != 0 &&
          scopeAt(vm, blob, neighbour.scope_offset).method != method &&
          divisionIn(vm, blob, neighbour, kDivision)) {
        return std::nullopt;
      }
    }
  }
  return found;
}

// Who has caused a slow instruction that the record of this index covers. Only a division has a
// bytecode of its own, by which a neighbour can be told to be its source.
std::optional<Attribution> findCause(const VmLayout& vm, Address blob, const DebugRecords& records,
                                     std::size_t index, SlowOperation operation) {
  if (mayCause(vm, blob, records[index], operation)) {
    const Attribution recorded{.scope_offset = records[index].scope_offset};
    if (operation != SlowOperation::IntegerDivision) return recorded;
    return soleIntegerDivision(vm, blob, records, index).value_or(recorded);
  }
  if (operation != SlowOperation::IntegerDivision && operation != SlowOperation::FloatDivision) {
    return std::nullopt;
  }
  const BytecodeKind division = operation == SlowOperation::IntegerDivision
                                    ? BytecodeKind::IntegerDivision
                                    : BytecodeKind::FloatDivision;
  for (std::size_t distance = 1; distance <= kFarthestNeighbour; ++distance) {
    for (const DebugRecord neighbour : {records[index - distance], records[index + distance]}) {
      if (neighbour.scope_offset == 0) continue;
      if (const auto found = divisionIn(vm, blob, neighbour, division)) return found;
    }
  }
  return std::nullopt;
}

// A sample often lands on the instruction after the slow one.
Attribution attributeWait(const VmLayout& vm, Address blob, std::int32_t offset) {
  const Address code = vm.blob.code.of(blob);
  const Address pc = code + offset;
  if (arch::slowOperationAt(pc) != SlowOperation::None) {
    return attributeInstruction(vm, blob, offset);
  }
  const DebugRecords records(vm.compiled, blob);
  const std::size_t own_index = records.indexAtOrAbove(offset + 1);
  const Attribution recorded{.scope_offset = records[own_index].scope_offset};

  const std::size_t previous_index = records.indexAtOrAbove(offset);
  const std::int32_t known_start = std::max<std::int32_t>(records[previous_index - 1].pc_offset,
                                                          vm.blob.frame_complete_offset.of(blob));
  const Address previous = arch::instructionBefore(code + known_start, pc);
  const SlowOperation operation = arch::slowOperationAt(previous);
  if (operation == SlowOperation::None) return recorded;
  // Only an integer division can move within its method, so others are spared the search below.
  const bool may_be_own = mayCause(vm, blob, records[own_index], operation);
  if ((may_be_own && operation != SlowOperation::IntegerDivision) ||
      !arch::onlyWaitsFor(previous, pc, {code, vm.compiled.call_stubs.of(blob)})) {
    return recorded;
  }
  const std::size_t index = may_be_own ? own_index : previous_index;
  return findCause(vm, blob, records, index, operation).value_or(recorded);
}

}  // namespace

Attribution attributeInstruction(const VmLayout& vm, Address blob, std::int32_t offset) {
  const DebugRecords records(vm.compiled, blob);
  // A record describes the code that ends at its pc.
  const std::size_t index = records.indexAtOrAbove(offset + 1);
  const Attribution recorded{.scope_offset = records[index].scope_offset};
  const SlowOperation operation = arch::slowOperationAt(vm.blob.code.of(blob) + offset);
  if (operation == SlowOperation::None) return recorded;
  return findCause(vm, blob, records, index, operation).value_or(recorded);
}

Attribution attributeSample(const VmLayout& vm, Address blob, std::int32_t offset) {
  const Attribution place = attributeWait(vm, blob, offset);
  const Address pc = vm.blob.code.of(blob) + offset;
  const std::optional<InnerLoop> loop =
      InnerLoop::endingAt(vm, blob, endOfStraightCode(pc, pc + InnerLoop::kLargestSize));
  return loop ? loop->confine(pc, place) : place;
}

}  // namespace jloupe::agent
