#include "agent/sources/cpu/clock_choice.h"

#include "agent/os/threads.h"
#include "agent/threads/foreign_code.h"
#include "agent/threads/thread_clock.h"

namespace jloupe::agent {

ClockChoice chooseClock(const AgentOptions& options, Warnings& warnings) {
  if (options.clock) {
    if (*options.clock == ClockChoice::Timer || isPerfAllowed(*options.clock))
      return *options.clock;
    warnings.add("clock-refused", std::string("the kernel refuses the clock ") +
                                      nameOf(*options.clock) +
                                      ", so the timer is used. See kernel.perf_event_paranoid.");
    return ClockChoice::Timer;
  }
  // A seccomp filter may answer perf_event_open by killing the process, as systemd's do.
  if (isUnderSeccomp()) return ClockChoice::Timer;
  // Only this clock can signal a thread on its way into a system call.
  if (!foreign_code::isPresent() && isPerfAllowed(ClockChoice::Perf)) return ClockChoice::Perf;
  // Blind to system time, so only worth it where the timer is too slow.
  if (!timersWillDo(options) && isPerfAllowed(ClockChoice::PerfUser)) return ClockChoice::PerfUser;
  return ClockChoice::Timer;
}

bool timersWillDo(const AgentOptions& options) {
  return !options.clock && options.interval >= kernelTick();
}

bool mayUsePerfForTimers(const AgentOptions& options) {
  return !options.clock && !isUnderSeccomp() && isPerfAllowed(ClockChoice::PerfUser);
}

}  // namespace jloupe::agent
