#include "agent/arch/instructions.h"

#include <bit>

#include "agent/arch/peek.h"
#include "agent/arch/x86_64/decoder.h"

namespace jloupe::agent::arch {
namespace {

Flow flowOf(const Decoded& instruction) {
  const std::uint8_t opcode = instruction.opcode;
  if (instruction.length == 0) return Flow::Lost;
  if (instruction.map == Decoded::Map::TwoByte) {
    if (opcode == 0x0b) return Flow::Lost;  // ud2
    return (opcode & 0xf0) == 0x80 ? Flow::Branch : Flow::Next;
  }
  if (instruction.map != Decoded::Map::OneByte) return Flow::Next;

  const auto moves = [&](Register reg, Register other) {
    return instruction.is_64_bit && !instruction.has_memory_operand && instruction.reg == reg &&
           instruction.other == other;
  };
  switch (opcode) {
    case 0x89: return moves(Register::Rsp, Register::Rbp) ? Flow::Enter : Flow::Next;
    case 0x8b: return moves(Register::Rbp, Register::Rsp) ? Flow::Enter : Flow::Next;
    case 0xc9: return Flow::Leave;
    case 0x70 ... 0x7f:
    case 0xe0 ... 0xe3: return Flow::Branch;
    case 0xe8: return Flow::Call;
    case 0xe9:
    case 0xeb: return Flow::Jump;
    case 0xc3: return Flow::Return;
    case 0xcc:                     // int3
    case 0xf4: return Flow::Lost;  // hlt
    case 0xff:
      if (instruction.operation() == 2) return Flow::Call;
      return instruction.operation() == 4 ? Flow::IndirectJump : Flow::Next;
    default: return Flow::Next;
  }
}

}  // namespace

Decoded decodeAt(Address pc) {
  const std::array<Address, 2> words{peek(pc), peek(pc + kWord)};
  if (words[0] == 0) return {};
  return decodeInstruction(std::bit_cast<std::array<std::uint8_t, kInstructionWindow>>(words));
}

Instruction describe(const Decoded& instruction, Address pc) {
  const Flow flow = flowOf(instruction);
  const bool is_relative = !instruction.is(0xff) && flow != Flow::Enter;
  return {.length = instruction.length,
          .flow = flow,
          .target = is_relative ? pc + instruction.length + instruction.immediate : 0};
}

Instruction instructionAt(Address pc) {
  return describe(decodeAt(pc), pc);
}

Address targetOfCallBefore(Address pc) {
  constexpr Address kNearCall = 5;
  const Instruction call = instructionAt(pc - kNearCall);
  return call.flow == Flow::Call && call.length == kNearCall ? call.target : 0;
}

bool isSafepointPoll(Address pc) {
  constexpr std::uint8_t kTest = 0x85;
  const Decoded instruction = decodeAt(pc);
  return instruction.is(kTest) && instruction.has_memory_operand && !instruction.has_index &&
         !instruction.is_64_bit && instruction.reg == Register{0};
}

bool followsCall(Address pc) {
  if (peek<std::uint8_t>(pc - 5) == 0xe8) return true;
  for (const Address length : {2, 3, 4, 6, 7}) {
    if (peek<std::uint8_t>(pc - length) != 0xff) continue;
    const Decoded call = decodeAt(pc - length);
    if (call.length == length && flowOf(call) == Flow::Call) return true;
  }
  return false;
}

bool followsSystemCall(Address pc) {
  return peek<std::uint16_t>(pc - 2) == 0x050f;
}

bool isLinkedFrom(Address /*pc*/, AddressRange /*code*/) {
  return false;
}

Address endOfPrologue(Address entry) {
  constexpr int kMaxInstructions = 16;
  Address pc = entry;
  for (int count = 0; count < kMaxInstructions; ++count) {
    const Decoded instruction = decodeAt(pc);
    pc += instruction.length;
    const bool is_arithmetic = instruction.is(0x81) || instruction.is(0x83);
    if (is_arithmetic && instruction.other == kSp && !instruction.has_memory_operand) return pc;
  }
  return entry;
}

bool returnsFromSignal(Address /*pc*/) {
  return false;
}

}  // namespace jloupe::agent::arch
