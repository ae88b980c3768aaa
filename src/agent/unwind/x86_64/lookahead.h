#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "agent/unwind/x86_64/cursor.h"

namespace jloupe::agent {

// What an instruction does to the flow of control, and what a Lookahead's step does with that.
enum class Flow : std::uint8_t {
  Next,
  Enter,  // mov rbp, rsp. Not carried out.
  Leave,
  Branch,  // Conditional, and not taken.
  Jump,    // Not followed.
  IndirectJump,
  Call,    // Taken to have returned.
  Return,  // Not carried out: the return address is on top of the stack.
  Lost,
};

// Generated code has no unwind tables, but it knows its own way back. This runs it forward on
// paper, following only what moves the stack pointer or saves and restores registers. It writes
// no memory: stores go to a small shadow of the stack. Signal-safe.
class Lookahead {
 public:
  struct Effect {
    Flow flow;
    Address target = 0;  // Of a branch, jump or call, where it is known.
  };

  void start(const Cursor& cursor, AddressRange stack);

  // Carries out one instruction and moves the pc past it.
  Effect step();

  [[nodiscard]] Address load(Address address) const;
  [[nodiscard]] Cursor& cursor() { return cursor_; }

  // The value that rdx had at the start or was last popped into it. HotSpot passes the return
  // address there when it hands an exception to the caller.
  [[nodiscard]] Address lastRdx() const { return last_rdx_; }

 private:
  struct Store {
    Address address;
    Address value;
  };

  void execute(const Instruction& instruction);
  void executeArithmetic(const Instruction& instruction);
  [[nodiscard]] Address addressIn(const Instruction& instruction) const;
  [[nodiscard]] Address operandOf(const Instruction& instruction) const;
  void setOperand(const Instruction& instruction, Address value);
  void store(Address address, Address value);
  void push(Address value);
  Address pop();

  Cursor cursor_;
  AddressRange stack_;
  Address first_sp_ = 0;
  Address last_rdx_ = 0;
  std::array<Store, 64> stores_{};
  std::size_t store_count_ = 0;
  bool overflowed_ = false;
};

Instruction instructionAt(Address pc);

Flow flowOf(const Instruction& instruction);

// Whether a call instruction ends at `pc`.
bool followsCall(Address pc);

}  // namespace jloupe::agent
