// The half of CpuClocks that runs in the signal handler.

#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include "agent/arch/machine.h"
#include "agent/sources/cpu/cpu_clocks.h"

namespace jloupe::agent {

void CpuClocks::onSignal(const Interruption& at) {
  ThreadClock& own = clocks_[at.slot];
  if (!own.meter) return;
  Meter& meter = *own.meter;
  const bool is_from_meter = meter.clock == ClockChoice::Timer
                                 ? at.info.si_code == SI_TIMER && at.info.si_timerid == meter.handle
                                 : at.info.si_code == POLL_IN && at.info.si_fd == meter.handle;
  const std::int64_t intervals = is_from_meter ? countIntervals(meter, at.info) : 0;
  if (intervals <= 0) return;
  const Nanos now = monotonicNow();
  own.has_fired.store(true, std::memory_order_relaxed);

  // perf-user drops the overflows that fall in the kernel.
  const std::int64_t unseen = meter.clock == ClockChoice::PerfUser ? intervals - 1 : 0;
  if (unseen > 0) {
    stacks_.addSystemTime(at.thread,
                          {.time = now - Nanos(1), .weight = weightOf(unseen), .event = event_});
  }

  own.intervals_owed += intervals - unseen;
  if (now < own.rest_until) return stacks_.store().countLoss(LossCause::RateLimit, event_);
  stacks_.capture(at.thread, &at.context)
      .add({.time = now,
            .weight = weightOf(own.intervals_owed),
            .pc = arch::pcIn(at.context),
            .event = event_});
  own.intervals_owed = 0;

  // A walk that took longer than the interval would leave the thread no time of its own. The rest
  // is capped, because the time may have gone to being descheduled.
  const Nanos end = monotonicNow();
  own.rest_until = end + std::min(end - now, Nanos(std::chrono::microseconds(200)));
}

// Signals merge while a thread is in the kernel, so one may stand for many intervals.
std::int64_t CpuClocks::countIntervals(Meter& meter, const siginfo_t& info) const {
  const bool is_first = meter.intervals == 0;
  std::int64_t intervals = 0;
  if (meter.clock == ClockChoice::Timer) {
    intervals = std::max(1 + std::int64_t{info.si_overrun}, is_first ? meter.first_intervals : 0);
  } else {
    const Nanos cpu_time = readClock(CLOCK_THREAD_CPUTIME_ID) - meter.origin;
    intervals = intervalsOfSignal(cpu_time - meter.intervals * interval_, interval_);
    std::uint64_t period = interval_.count();
    if (is_first && intervals > 0) ioctl(meter.handle, PERF_EVENT_IOC_PERIOD, &period);
  }
  meter.intervals += intervals;
  return intervals;
}

}  // namespace jloupe::agent
