#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>

#include "agent/arch/address.h"
#include "agent/unwind/x86_64/instruction.h"

namespace jloupe::agent {

// How the walk came to a pc, which says what it may assume about the frame there.
enum class Arrival : std::uint8_t {
  Sampled,       // Any instruction. The frame may be half built.
  FromLeafCall,  // A return address from a stub or native code, which may be called from anywhere.
  FromJavaCall,  // A return address from a Java method. The frame is whole.
  FromAnchor,    // Where the JVM says that the thread left Java code. The frame is whole.
};

// The registers of the frame that the walk is at, as far as they are known.
class Cursor {
 public:
  static Cursor interruptedAt(const mcontext_t& context) {
    Cursor cursor;
    cursor.pc = context.gregs[REG_RIP];
    for (std::size_t index = 0; index < kContextSlots.size(); ++index) {
      cursor.values_[index] = context.gregs[kContextSlots[index]];
    }
    return cursor;
  }

  // Where a ucontext_t keeps each register, in the order of Register.
  static constexpr std::array<int, 16> kContextSlots{
      REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
      REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

  // A register that is not known reads as zero, like memory that cannot be read.
  [[nodiscard]] Address operator[](Register reg) const {
    return (forgotten_ & bit(reg)) != 0 ? 0 : values_[static_cast<std::size_t>(reg) & 15];
  }
  [[nodiscard]] Address sp() const { return (*this)[Register::Rsp]; }
  [[nodiscard]] Address fp() const { return (*this)[Register::Rbp]; }

  void set(Register reg, Address value) {
    values_[static_cast<std::size_t>(reg) & 15] = value;
    forgotten_ &= ~bit(reg);
  }

  // Java methods preserve no register but rbp.
  void moveTo(Arrival how, Address new_pc, Address new_sp, Address new_fp) {
    arrival = how;
    pc = new_pc;
    forgotten_ = ~0U;
    set(Register::Rsp, new_sp);
    set(Register::Rbp, new_fp);
  }

  // Forgets the registers that a C function may change.
  void forgetScratchRegisters() {
    forgotten_ |=
        ~(bit(Register::Rbx) | bit(Register::Rsp) | bit(Register::Rbp) | bit(Register::R12) |
          bit(Register::R13) | bit(Register::R14) | bit(Register::R15));
  }

  Address pc = 0;
  Arrival arrival = Arrival::Sampled;

 private:
  static constexpr std::uint32_t bit(Register reg) { return 1U << static_cast<int>(reg); }

  std::array<Address, 16> values_{};
  std::uint32_t forgotten_ = bit(Register::None);
};

}  // namespace jloupe::agent
