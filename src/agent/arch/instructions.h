#pragma once

#include <cstdint>

#include "agent/arch/address.h"

// Questions about the machine code in memory, which each CPU's folder answers. Signal-safe.

namespace jloupe::agent::arch {

// What an instruction does to the flow of control, and what a Lookahead's step does with that.
enum class Flow : std::uint8_t {
  Next,
  Enter,   // Points the frame pointer to a frame record. The caller of the step carries it out.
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
  // Of a branch, jump or call, where it is known. Of Enter, the record's offset from the stack's
  // top.
  Address target = 0;
};

Instruction instructionAt(Address pc);

// Where the instruction that ends at `pc` starts, found by decoding from the one at `start`. 0 if
// that is too far away, or does not lead to `pc`.
inline Address instructionBefore(Address start, Address pc) {
  constexpr Address kFarthest = 2048;
  if (pc - start > kFarthest) return 0;
  for (Address at = start; at < pc;) {
    const Address length = instructionAt(at).length;
    if (length == 0) break;
    if (at + length == pc) return at;
    at += length;
  }
  return 0;
}

// Where the direct call that ends at `pc` goes now, or 0.
Address targetOfCallBefore(Address pc);

// Whether a call instruction ends at `pc`.
bool followsCall(Address pc);

// Whether the instruction at `pc` has the form of C2's poll for a safepoint in a loop.
bool isSafepointPoll(Address pc);

// Whether a system call ends at `pc`.
bool followsSystemCall(Address pc);

// Whether `code` makes a call by a jump, after putting `pc` into the link register.
bool isLinkedFrom(Address pc, AddressRange code);

// Where the prologue at `entry` has made room for its frame. Gives `entry` if it is no prologue.
Address endOfPrologue(Address entry);

// Whether a signal handler returns to `pc`, on a CPU where no unwind rule says so.
bool returnsFromSignal(Address pc);

}  // namespace jloupe::agent::arch
