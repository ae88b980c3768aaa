#pragma once

#include <cstdint>
#include <span>

#include "agent/arch/instructions.h"
#include "agent/arch/registers.h"

namespace jloupe::agent::arch {

// As much of an x86-64 instruction as it takes to follow the stack pointer through it.
struct Decoded {
  enum class Map : std::uint8_t { OneByte, TwoByte, Other };

  std::uint8_t length = 0;  // 0 if the bytes are no instruction.
  Map map = Map::OneByte;   // Vector instructions are all Other.
  std::uint8_t opcode = 0;
  bool is_64_bit = false;
  bool has_memory_operand = false;
  bool has_index = false;
  // From ModRM's reg field, or else from the opcode's low bits.
  Register reg = Register::None;
  // The other register operand, or the base of the memory operand.
  Register other = Register::None;
  std::int32_t displacement = 0;
  std::int64_t immediate = 0;

  // For the opcodes whose reg field picks the operation.
  [[nodiscard]] int operation() const { return static_cast<int>(reg) & 7; }
  [[nodiscard]] bool is(std::uint8_t one_byte_opcode) const {
    return map == Map::OneByte && opcode == one_byte_opcode;
  }
};

constexpr std::size_t kInstructionWindow = 16;

// Signal-safe.
Decoded decodeInstruction(std::span<const std::uint8_t, kInstructionWindow> bytes);
Decoded decodeAt(Address pc);

// What neutral code sees of the instruction at `pc`.
Instruction describe(const Decoded& instruction, Address pc);

}  // namespace jloupe::agent::arch
