#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "agent/os/clocks.h"
#include "agent/store/sample_ring.h"
#include "common/options/agent_options.h"

namespace jloupe::agent {

// Turns one thread's clock signals into whole intervals of CPU time.
struct Meter {
  ClockChoice clock;
  int handle;              // A perf descriptor or a timer id.
  std::int64_t intervals;  // All that it has signalled.
  // A timer's first signal cannot tell how long the thread has run, so this is chosen beforehand.
  std::int64_t first_intervals;
  Nanos origin;          // The thread's CPU time from which the intervals count.
  bool is_loan = false;  // See TimerRota.
};

// How many intervals a perf clock's signal stands for, given the CPU time that has no sample yet.
// That clock drifts against the thread's. Plain rounding would alternate between 0 and 2 while the
// two are half an interval apart, and perf-user would book each extra interval as system time.
constexpr std::int64_t intervalsOfSignal(Nanos unsampled, Nanos interval) {
  if (unsampled <= interval / 4) return 0;
  return unsampled < interval * 7 / 4 ? 1 : (unsampled + interval / 2) / interval;
}

// What the signal handler knows of one thread. It is found through the signal's own details, since
// a handler may use no thread_local.
struct alignas(64) ThreadSlot {
  // Nonzero while the slot is armed. The plain fields then belong to that thread's handler.
  std::atomic<pid_t> owner;
  std::atomic<bool> in_handler;
  std::atomic<bool> has_samples;   // Under this id.
  std::atomic<Address> vm_thread;  // As last seen. 0 if the JVM has never known the thread.
  std::atomic<ThreadId> id;
  std::atomic<bool> is_java;  // Java code can see it.
  std::atomic<bool> is_chosen;
  std::atomic<bool> has_clock_fired;                // Since the slot was armed.
  std::array<std::atomic<int>, 2> wall_ticks_owed;  // On a CPU, and waiting for one.

  std::optional<Meter> meter;   // Of `cpu`.
  std::int64_t intervals_owed;  // From signals that were let pass.
  Nanos rest_until;
};

}  // namespace jloupe::agent
