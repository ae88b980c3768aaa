#include "agent/arch/instructions.h"

#include "agent/arch/aarch64/decoder.h"
#include "agent/arch/peek.h"

namespace jloupe::agent::arch {
namespace {

using Operation = Decoded::Operation;

// `mov sp, x29` and `ldp x29, x30, [sp], #16`. They count as one instruction, because a signal
// overwrites the frame below the stack pointer as soon as the first has run.
constexpr std::uint64_t kLeave = 0xa8c17bfd'910003bf;

Address farTargetAt(Register reg, Address pc) {
  PrecedingWords words;
  peekBytes(pc - sizeof words, words.data(), sizeof words);
  return farTargetIn(reg, words, pc);
}

// What an `adr x30` at `pc` leaves in the link register, or 0.
Address linkSetAt(Address pc) {
  return (peek<std::uint32_t>(pc) & 0x9f00001f) == 0x1000001e ? decodeAt(pc).immediate : 0;
}

// C1 calls the JVM to unlock a monitor by setting the link register and jumping. A far jump takes
// two or three instructions more.
Flow flowOfJump(Address pc, bool is_far) {
  const bool is_call =
      is_far ? linkSetAt(pc - 12) != 0 || linkSetAt(pc - 16) != 0 : linkSetAt(pc - 4) != 0;
  return is_call ? Flow::Call : Flow::Jump;
}

Address pastTrampoline(Address target) {
  return peek(target) == kTrampoline ? peek(target + sizeof kTrampoline) : target;
}

}  // namespace

Decoded decodeAt(Address pc) {
  return decodeInstruction(pc % kInstructionSize == 0 ? peek<std::uint32_t>(pc) : 0, pc);
}

Instruction describe(const Decoded& instruction, Address pc) {
  const auto with = [](Flow flow, Address target = 0) {
    return Instruction{.length = kInstructionSize, .flow = flow, .target = target};
  };
  switch (instruction.operation) {
    case Operation::AddImmediate:
      if (instruction.first == kFp && instruction.base == kSp) {
        return with(Flow::Enter, instruction.immediate);
      }
      if (instruction.first == kSp && peek(pc) == kLeave) {
        return {.length = sizeof kLeave, .flow = Flow::Leave};
      }
      return with(Flow::Next);
    case Operation::Branch: return with(Flow::Branch, instruction.immediate);
    case Operation::Jump: return with(flowOfJump(pc, false), instruction.immediate);
    case Operation::Call: return with(Flow::Call, pastTrampoline(instruction.immediate));
    case Operation::IndirectJump: {
      const Address target = farTargetAt(instruction.base, pc);
      return with(target != 0 ? flowOfJump(pc, true) : Flow::IndirectJump, target);
    }
    case Operation::IndirectCall: return with(Flow::Call, farTargetAt(instruction.base, pc));
    case Operation::Return: return with(Flow::Return);
    case Operation::Trap: return with(Flow::Lost);
    default: return with(Flow::Next);
  }
}

Instruction instructionAt(Address pc) {
  return describe(decodeAt(pc), pc);
}

Address targetOfCallBefore(Address pc) {
  const Instruction call = instructionAt(pc - kInstructionSize);
  return call.flow == Flow::Call ? call.target : 0;
}

bool isSafepointPoll(Address pc) {
  return (peek<std::uint32_t>(pc) & 0xfffffc1f) == 0xb940001f;  // ldr wzr, [xN]
}

bool followsCall(Address pc) {
  const Operation operation = decodeAt(pc - kInstructionSize).operation;
  return operation == Operation::Call || operation == Operation::IndirectCall;
}

bool followsSystemCall(Address pc) {
  return peek<std::uint32_t>(pc - kInstructionSize) == 0xd4000001;
}

bool isLinkedFrom(Address pc, AddressRange code) {
  constexpr Address kLargestCodeToSearch = 256 << 10;
  if (code.end - code.begin > kLargestCodeToSearch) return false;
  for (Address at = code.begin; at < code.end; at += kInstructionSize) {
    if (linkSetAt(at) == pc) return true;
  }
  return false;
}

// A small frame gets its room and then its record, and a large one the other way round. The room of
// a very large one takes two instructions.
Address endOfPrologue(Address entry) {
  constexpr Address kLongestPrologue = 64 * kInstructionSize;
  bool has_record = false;
  bool has_room = false;
  for (Address pc = entry; pc < entry + kLongestPrologue; pc += kInstructionSize) {
    const Decoded instruction = decodeAt(pc);
    if (has_record && has_room && instruction.first != kSp) return pc;
    has_record |= instruction.operation == Operation::Store && instruction.second == kLink;
    has_room |= instruction.first == kSp;
  }
  return entry;
}

// `mov x8, #139` and `svc #0`, which is rt_sigreturn. The kernel gives it no unwind rules.
bool returnsFromSignal(Address pc) {
  return peek(pc) == 0xd4000001'd2801168;
}

}  // namespace jloupe::agent::arch
