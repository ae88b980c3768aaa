#include "agent/unwind/x86_64/lookahead.h"

#include <bit>

#include "agent/arch/peek.h"

namespace jloupe::agent {

Instruction instructionAt(Address pc) {
  const std::array<Address, 2> words{peek(pc), peek(pc + kWord)};
  if (words[0] == 0) return {};
  return decodeInstruction(std::bit_cast<std::array<std::uint8_t, kInstructionWindow>>(words));
}

Flow flowOf(const Instruction& instruction) {
  const std::uint8_t opcode = instruction.opcode;
  if (instruction.length == 0) return Flow::Lost;
  if (instruction.map == Instruction::Map::TwoByte) {
    if (opcode == 0x0b) return Flow::Lost;  // ud2
    return (opcode & 0xf0) == 0x80 ? Flow::Branch : Flow::Next;
  }
  if (instruction.map != Instruction::Map::OneByte) return Flow::Next;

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

bool followsCall(Address pc) {
  if (peek<std::uint8_t>(pc - 5) == 0xe8) return true;
  for (const Address length : {2, 3, 4, 6, 7}) {
    if (peek<std::uint8_t>(pc - length) != 0xff) continue;
    const Instruction call = instructionAt(pc - length);
    if (call.length == length && flowOf(call) == Flow::Call) return true;
  }
  return false;
}

void Lookahead::start(const Cursor& cursor, AddressRange stack) {
  cursor_ = cursor;
  stack_ = stack;
  first_sp_ = cursor.sp();
  last_rdx_ = cursor[Register::Rdx];
  store_count_ = 0;
  overflowed_ = false;
}

Lookahead::Effect Lookahead::step() {
  const Instruction instruction = instructionAt(cursor_.pc);
  cursor_.pc += instruction.length;
  Effect effect{flowOf(instruction)};
  if (effect.flow == Flow::IndirectJump) {
    effect.target = operandOf(instruction);
  } else if (!instruction.is(0xff)) {
    effect.target = cursor_.pc + instruction.immediate;
  }

  if (effect.flow == Flow::Call) {
    cursor_.forgetScratchRegisters();
  } else if (effect.flow == Flow::Leave) {
    cursor_.set(Register::Rsp, cursor_.fp());
    cursor_.set(Register::Rbp, pop());
  } else if (effect.flow == Flow::Next && instruction.map == Instruction::Map::OneByte) {
    execute(instruction);
  }
  return overflowed_ || !stack_.contains(cursor_.sp()) ? Effect{Flow::Lost} : effect;
}

void Lookahead::execute(const Instruction& instruction) {
  const Register reg = instruction.reg;
  const bool is_wide = instruction.is_64_bit;
  switch (instruction.opcode) {
    case 0x50 ... 0x57: push(cursor_[reg]); break;
    case 0x58 ... 0x5f:
      cursor_.set(reg, pop());
      if (reg == Register::Rdx) last_rdx_ = cursor_[reg];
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
      if (is_wide) setOperand(instruction, cursor_[reg]);
      break;
    case 0x8b: cursor_.set(reg, is_wide ? operandOf(instruction) : 0); break;  // mov
    case 0x8d: cursor_.set(reg, is_wide ? addressIn(instruction) : 0); break;  // lea
    case 0xb8 ... 0xbf: cursor_.set(reg, 0); break;  // mov of an immediate
    case 0x01:
    case 0x03:
    case 0x29:
    case 0x2b:
    case 0x81:
    case 0x83: executeArithmetic(instruction); break;
    default: break;
  }
}

void Lookahead::executeArithmetic(const Instruction& instruction) {
  if (instruction.opcode < 0x80) {  // add or sub of two values: the result is not followed
    const bool writes_reg = (instruction.opcode & 2) != 0;
    if (writes_reg || !instruction.has_memory_operand) {
      cursor_.set(writes_reg ? instruction.reg : instruction.other, 0);
    }
    return;
  }
  if (instruction.has_memory_operand || !instruction.is_64_bit) return;
  const Address value = cursor_[instruction.other];
  if (value == 0) return;
  switch (instruction.operation()) {
    case 0: cursor_.set(instruction.other, value + instruction.immediate); break;
    case 4: cursor_.set(instruction.other, value & instruction.immediate); break;
    case 5: cursor_.set(instruction.other, value - instruction.immediate); break;
    default: break;
  }
}

Address Lookahead::addressIn(const Instruction& instruction) const {
  const Address base = instruction.has_index ? 0 : cursor_[instruction.other];
  return base == 0 ? 0 : base + instruction.displacement;
}

Address Lookahead::operandOf(const Instruction& instruction) const {
  return instruction.has_memory_operand ? load(addressIn(instruction)) : cursor_[instruction.other];
}

void Lookahead::setOperand(const Instruction& instruction, Address value) {
  if (!instruction.has_memory_operand) {
    cursor_.set(instruction.other, value);
  } else if (instruction.other == Register::Rsp || instruction.other == Register::Rbp) {
    // Another base may have been changed by an instruction that is not followed.
    store(addressIn(instruction), value);
  }
}

Address Lookahead::load(Address address) const {
  if (!stack_.contains(address)) return 0;
  for (std::size_t index = 0; index < store_count_; ++index) {
    if (stores_[index].address == address) return stores_[index].value;
  }
  return peek(address);
}

void Lookahead::store(Address address, Address value) {
  // Exception stubs replace their return address with a handler that is not known yet. The old one
  // still names the caller.
  if (!stack_.contains(address) || (value == 0 && address >= first_sp_)) return;
  std::size_t index = 0;
  while (index < store_count_ && stores_[index].address != address) ++index;
  if (index == stores_.size()) {
    overflowed_ = true;
    return;
  }
  if (index == store_count_) ++store_count_;
  stores_[index] = {address, value};
}

void Lookahead::push(Address value) {
  cursor_.set(Register::Rsp, cursor_.sp() - kWord);
  store(cursor_.sp(), value);
}

Address Lookahead::pop() {
  const Address value = load(cursor_.sp());
  cursor_.set(Register::Rsp, cursor_.sp() + kWord);
  return value;
}

}  // namespace jloupe::agent
