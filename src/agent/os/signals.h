#pragma once

#include <csignal>

namespace jloupe::agent {

// The C library's own sigaction. A preloaded libjsig replaces the public one with one that only
// pretends to install handlers for the JVM's signals. Signal-safe after its first call.
int changeSignalAction(int signal, const struct sigaction* action, struct sigaction* previous);

inline bool hasHandler(const struct sigaction& action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

// A handler's first act. It inherits the CPU's alignment check, which HotSpot turns on for a moment
// as it starts, and under which ordinary code faults. Returning from the handler restores it.
[[gnu::always_inline]] inline void allowUnalignedAccess() {
  constexpr unsigned long long kAlignmentCheck = 1 << 18;
  const unsigned long long flags = __builtin_ia32_readeflags_u64();
  if ((flags & kAlignmentCheck) != 0) __builtin_ia32_writeeflags_u64(flags & ~kAlignmentCheck);
  asm volatile("" ::: "memory");
}

// Blocks or unblocks one signal on this thread. Returns whether it was blocked before.
bool setSignalBlocked(int signal, bool blocked);

}  // namespace jloupe::agent
