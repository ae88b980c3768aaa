#include "agent/hotspot/inlining/inner_loop.h"

#include "agent/arch/instructions.h"
#include "agent/hotspot/inlining/bytecodes.h"

namespace jloupe::agent {
namespace {

// Follows a few instructions that decide nothing. It stops at `goal` and at a poll.
Address passPlainCode(Address pc, Address goal = 0) {
  constexpr int kMostSteps = 24;
  for (int step = 0; step < kMostSteps && pc != goal && !arch::isSafepointPoll(pc); ++step) {
    const arch::Instruction instruction = arch::instructionAt(pc);
    if (instruction.flow != arch::Flow::Next && instruction.flow != arch::Flow::Jump) break;
    pc = instruction.flow == arch::Flow::Jump ? instruction.target : pc + instruction.length;
  }
  return pc;
}

// Whether the first decision after the poll is one to enter the inner loop again.
bool leadsBackTo(Address head, Address poll) {
  const Address test = passPlainCode(poll + arch::instructionAt(poll).length);
  const arch::Instruction branch = arch::instructionAt(test);
  return branch.flow == arch::Flow::Branch && (passPlainCode(branch.target, head) == head ||
                                               passPlainCode(test + branch.length, head) == head);
}

// Equal scopes have different offsets, since only those of safepoints describe the variables.
bool isWithin(const VmLayout& vm, Address blob, std::uint32_t inner_offset,
              std::uint32_t outer_offset) {
  const int levels = countScopes(vm, blob, inner_offset) - countScopes(vm, blob, outer_offset);
  if (levels < 0) return false;
  VmScope inner = scopeAt(vm, blob, inner_offset);
  for (int level = 0; level < levels; ++level) inner = scopeAt(vm, blob, inner.caller_offset);
  VmScope outer = scopeAt(vm, blob, outer_offset);
  for (int level = 0; level < kMaxScopes && inner.method == outer.method; ++level) {
    if (outer.caller_offset == 0) return true;
    inner = scopeAt(vm, blob, inner.caller_offset);
    outer = scopeAt(vm, blob, outer.caller_offset);
    if (inner.bytecode_index != outer.bytecode_index) break;
  }
  return false;
}

bool isInBytecodeLoop(const VmLayout& vm, const VmScope& scope) {
  for (BytecodeReader bytecode(vm, scope.method); bytecode.next();) {
    if (bytecode.kind() == BytecodeKind::Unknown || bytecode.jumpsBackOver(scope.bytecode_index)) {
      return true;
    }
  }
  return false;
}

// Of a scope and its callers, the innermost that is in a loop of its method. 0 if none is.
std::uint32_t loopingScope(const VmLayout& vm, Address blob, std::uint32_t offset) {
  for (int level = 0; level < kMaxScopes && offset != 0; ++level) {
    const VmScope scope = scopeAt(vm, blob, offset);
    if (isInBytecodeLoop(vm, scope)) return offset;
    offset = scope.caller_offset;
  }
  return 0;
}

}  // namespace

Address endOfStraightCode(Address pc, Address limit) {
  while (pc < limit) {
    const arch::Instruction instruction = arch::instructionAt(pc);
    const bool goes_on = instruction.flow == arch::Flow::Next ||
                         (instruction.flow == arch::Flow::Branch && instruction.target > pc);
    if (!goes_on || instruction.length == 0) return pc;
    pc += instruction.length;
  }
  return limit;
}

std::optional<InnerLoop> InnerLoop::endingAt(const VmLayout& vm, Address blob, Address last) {
  const arch::Instruction branch = arch::instructionAt(last);
  const AddressRange body{branch.target, last + branch.length};
  if (branch.flow != arch::Flow::Branch || body.begin > last ||
      body.end - body.begin > kLargestSize || endOfStraightCode(body.begin, body.end) != last) {
    return std::nullopt;
  }
  return InnerLoop(vm, blob, body);
}

InnerLoop::InnerLoop(const VmLayout& vm, Address blob, AddressRange body)
    : vm_(&vm), blob_(blob), body_(body), scope_of_poll_(findScopeOfPoll()) {}

std::int32_t InnerLoop::offsetOf(Address pc) const {
  return static_cast<std::int32_t>(pc - vm_->blob.code.of(blob_));
}

// For most collectors, C2 wraps a counted loop in another that only polls for a safepoint. The
// record of a poll is exact, so all of the inner loop is of that method or its callees.
std::uint32_t InnerLoop::findScopeOfPoll() const {
  const Address poll = passPlainCode(body_.end);
  if (!arch::isSafepointPoll(poll) || !leadsBackTo(body_.begin, poll)) return 0;
  const DebugRecord record = DebugRecords(vm_->compiled, blob_).atOrAbove(offsetOf(poll));
  return record.pc_offset == offsetOf(poll) ? record.scope_offset : 0;
}

Attribution InnerLoop::confine(Address pc, const Attribution& place) const {
  if (!body_.contains(pc)) return place;
  if (scope_of_poll_ != 0) {
    const bool is_own = isWithin(*vm_, blob_, place.scope_offset, scope_of_poll_);
    return is_own ? place : Attribution{.scope_offset = scope_of_poll_};
  }
  if (loopingScope(*vm_, blob_, place.scope_offset) != 0) return place;
  // The loop of an intrinsic has no record that is in a loop of bytecodes, and so keeps its place.
  const DebugRecords records(vm_->compiled, blob_);
  const std::size_t last = records.indexAtOrAbove(offsetOf(body_.end));  // It may reach further.
  for (std::size_t at = records.indexAtOrAbove(offsetOf(body_.begin) + 1); at <= last; ++at) {
    const std::uint32_t scope = loopingScope(*vm_, blob_, records[at].scope_offset);
    if (scope != 0) return {.scope_offset = scope};
  }
  return place;
}

}  // namespace jloupe::agent
