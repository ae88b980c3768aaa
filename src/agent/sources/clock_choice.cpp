#include "agent/sources/clock_choice.h"

#include <sys/resource.h>

#include "agent/os/threads.h"
#include "agent/sources/foreign_code.h"
#include "agent/sources/thread_clock.h"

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

bool hasDescriptorToSpare(std::size_t in_use, std::size_t one_in) {
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 && in_use < limit.rlim_cur / one_in;
}

}  // namespace jloupe::agent
