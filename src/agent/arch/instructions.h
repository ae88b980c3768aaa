#pragma once

#include <cstdint>

#include "agent/arch/address.h"

// Questions about the machine code in memory, which each CPU's folder answers. Signal-safe.

namespace jloupe::agent::arch {

// What an instruction does to the flow of control, and what a Lookahead's step does with that.
enum class Flow : std::uint8_t {
  Next,
  Enter,   // Points the frame pointer to the frame record on top of the stack. Not carried out.
  Leave,   // Gives the frame pointer back to the caller, and removes the frame.
  Branch,  // Conditional, and not taken.
  Jump,    // Not followed.
  IndirectJump,
  Call,    // Taken to have returned.
  Return,  // Not carried out.
  Lost,
};

struct Instruction {
  Address length = 0;  // 0 if the bytes are no instruction.
  Flow flow = Flow::Lost;
  Address target = 0;  // Of a branch, jump or call, where it is known.
};

Instruction instructionAt(Address pc);

// Whether a call instruction ends at `pc`.
bool followsCall(Address pc);

// Where the prologue at `entry` has made room for its frame. Gives `entry` if it is no prologue.
Address endOfPrologue(Address entry);

}  // namespace jloupe::agent::arch
