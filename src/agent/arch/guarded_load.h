#pragma once

#include <ucontext.h>

#include "agent/arch/address.h"

// A load that gives zero where it faults, provided that the fault's handler calls skipGuardedLoad.

// Assembly that does `instruction`, and lists it in a section as a load that may fault.
#define JLOUPE_GUARDED(instruction)                   \
  "1: " instruction                                   \
  "\n2:\n.pushsection jloupe_guarded_loads,\"aR?\"\n" \
  ".balign 4\n.long 1b - .\n.long 2b - .\n.popsection"

namespace jloupe::agent::arch {

// <cpu_guarded_load.h> defines it: one JLOUPE_GUARDED instruction, into a register that holds zero.
template <typename T>
[[gnu::always_inline]] inline T guardedLoad(Address address);

// Call it once, before the first skipGuardedLoad.
void findGuardedLoads();

// Makes the thread go on after the guarded load that it faulted in. False if the fault is
// another's. Signal-safe.
bool skipGuardedLoad(mcontext_t& context);

}  // namespace jloupe::agent::arch

#include <cpu_guarded_load.h>
