#include "agent/arch/lookahead.h"

#include "agent/arch/x86_64/decoder.h"

namespace jloupe::agent::arch {
namespace {

// Carries out instructions of the one-byte map on a Lookahead's state.
struct Executor {
  void execute(const Decoded& instruction) {
    const Register reg = instruction.reg;
    const bool is_wide = instruction.is_64_bit;
    switch (instruction.opcode) {
      case 0x50 ... 0x57: push(registers[reg]); break;
      case 0x58 ... 0x5f:
        registers.set(reg, pop());
        if (reg == kExceptionPc) exception_pc = registers[reg];
        break;
      case 0x68:  // push of an immediate
      case 0x6a:
      case 0x9c: push(0); break;  // pushf
      case 0x9d: pop(); break;    // popf
      case 0x8f: setOperand(instruction, pop()); break;
      case 0xff:
        if (instruction.operation() == 6) push(operandOf(instruction));
        break;
      case 0x89:  // mov
        if (is_wide) setOperand(instruction, registers[reg]);
        break;
      case 0x8b: registers.set(reg, is_wide ? operandOf(instruction) : 0); break;  // mov
      case 0x8d: registers.set(reg, is_wide ? addressIn(instruction) : 0); break;  // lea
      case 0xb8 ... 0xbf: registers.set(reg, 0); break;  // mov of an immediate
      case 0x01:
      case 0x03:
      case 0x29:
      case 0x2b:
      case 0x81:
      case 0x83: executeArithmetic(instruction); break;
      default: break;
    }
  }

  void executeArithmetic(const Decoded& instruction) {
    if (instruction.opcode < 0x80) {  // add or sub of two values: the result is not followed
      const bool writes_reg = (instruction.opcode & 2) != 0;
      if (writes_reg || !instruction.has_memory_operand) {
        registers.set(writes_reg ? instruction.reg : instruction.other, 0);
      }
      return;
    }
    if (instruction.has_memory_operand || !instruction.is_64_bit) return;
    const Address value = registers[instruction.other];
    if (value == 0) return;
    switch (instruction.operation()) {
      case 0: registers.set(instruction.other, value + instruction.immediate); break;
      case 4: registers.set(instruction.other, value & instruction.immediate); break;
      case 5: registers.set(instruction.other, value - instruction.immediate); break;
      default: break;
    }
  }

  [[nodiscard]] Address addressIn(const Decoded& instruction) const {
    const Address base = instruction.has_index ? 0 : registers[instruction.other];
    return base == 0 ? 0 : base + instruction.displacement;
  }

  [[nodiscard]] Address operandOf(const Decoded& instruction) const {
    return instruction.has_memory_operand ? stack.load(addressIn(instruction))
                                          : registers[instruction.other];
  }

  void setOperand(const Decoded& instruction, Address value) {
    if (!instruction.has_memory_operand) {
      registers.set(instruction.other, value);
    } else if (instruction.other == Register::Rsp || instruction.other == Register::Rbp) {
      // Another base may have been changed by an instruction that is not followed.
      stack.store(addressIn(instruction), value);
    }
  }

  void push(Address value) {
    registers.set(Register::Rsp, registers.sp() - kWord);
    stack.store(registers.sp(), value);
  }

  Address pop() {
    const Address value = stack.load(registers.sp());
    registers.set(Register::Rsp, registers.sp() + kWord);
    return value;
  }

  Registers& registers;
  ShadowStack& stack;
  Address& exception_pc;
};

}  // namespace

Instruction Lookahead::step() {
  const Decoded decoded = decodeAt(registers_.pc);
  Instruction instruction = describe(decoded, registers_.pc);
  registers_.pc += instruction.length;

  Executor executor{.registers = registers_, .stack = stack_, .exception_pc = exception_pc_};
  if (instruction.flow == Flow::IndirectJump) {
    instruction.target = executor.operandOf(decoded);
  } else if (instruction.flow == Flow::Call) {
    registers_.forgetScratchRegisters();
  } else if (instruction.flow == Flow::Leave) {
    registers_.set(kSp, registers_.fp());
    registers_.set(kFp, executor.pop());
  } else if (instruction.flow == Flow::Next && decoded.map == Decoded::Map::OneByte) {
    executor.execute(decoded);
  }
  return stack_.canFollow(registers_.sp()) ? instruction : Instruction{.flow = Flow::Lost};
}

}  // namespace jloupe::agent::arch
