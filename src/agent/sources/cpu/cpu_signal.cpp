// The half of CpuClocks that runs in the signal handler.

#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include "agent/sources/capture/rate_limit.h"
#include "agent/sources/cpu/cpu_clocks.h"

namespace jloupe::agent {
namespace {

void setPerfPeriod(const Meter& meter, Nanos period) {
  std::uint64_t nanoseconds = period.count();
  ioctl(meter.handle, PERF_EVENT_IOC_PERIOD, &nanoseconds);
}

}  // namespace

void CpuClocks::onSignal(const Interruption& at) {
  ThreadClock& own = clocks_[at.slot];
  Meter& meter = own.meter;
  const std::int64_t intervals = countIntervals(own, at);
  if (intervals <= 0) return;
  meter.intervals += intervals;
  const Nanos now = monotonicNow();

  // perf-user drops the overflows that fall in the kernel.
  const std::int64_t unseen = meter.clock == ClockChoice::PerfUser ? intervals - 1 : 0;
  if (unseen > 0) {
    stacks_.addSystemTime(at.thread,
                          {.time = now - Nanos(1), .weight = weightOf(unseen), .event = event_});
  }

  own.intervals_owed += intervals - unseen;
  if (now < own.rest_until || stacks_.isResting(at, now)) {
    return stacks_.store().countLoss(LossCause::RateLimit, event_);
  }
  stacks_.capture(at).add(
      {.time = now, .weight = weightOf(own.intervals_owed), .pc = at.pc(), .event = event_});
  own.intervals_owed = 0;

  // A walk that took longer than the interval would leave the thread no time of its own. The rest
  // is capped, because the time may have gone to being descheduled.
  const Nanos end = monotonicNow();
  own.rest_until = end + std::min(end - now, Nanos(std::chrono::microseconds(200)));
}

// Signals merge while a thread is in the kernel, so one may stand for many intervals.
std::int64_t CpuClocks::countIntervals(ThreadClock& own, const Interruption& at) {
  Meter& meter = own.meter;
  const siginfo_t& info = at.info;
  if (meter.clock == ClockChoice::Random) return random_.takeOwed(at);
  if (meter.clock == ClockChoice::Timer) {
    if (!isFromPeriodicTimer(info)) return 0;
    return std::max(1 + std::int64_t{info.si_overrun},
                    meter.intervals == 0 ? meter.first_intervals : 0);
  }
  if (info.si_code != POLL_IN || info.si_fd != meter.handle) return 0;
  return meter.clock == ClockChoice::Perf ? countPerfIntervals(meter, own.runs)
                                          : countPerfUserIntervals(meter);
}

// Each interval of the thread's CPU time has its sample at a random point, so that the clock locks
// onto no period of the program's.
std::int64_t CpuClocks::countPerfIntervals(Meter& meter, PerfRuns& runs) const {
  const Nanos cpu_time = readClock(CLOCK_THREAD_CPUTIME_ID);
  if (PerfRuns::serves(interval_, meter.intervals)) {
    const Nanos unsampled = cpu_time - meter.origin - meter.intervals * interval_;
    const PerfRuns::Turn turn = runs.onSignal(cpu_time, unsampled, interval_);
    if (turn.new_period) setPerfPeriod(meter, *turn.new_period);
    return turn.intervals;
  }
  std::int64_t intervals = 0;
  // The perf clock runs ahead while a hypervisor has taken the CPU.
  if (cpu_time >= meter.due - interval_ / 2) {
    intervals = std::max<std::int64_t>((cpu_time - meter.origin) / interval_ - meter.intervals, 1);
    const auto pointAfter = [&](std::int64_t counted) {
      const Nanos start = meter.origin + (meter.intervals + counted) * interval_;
      return start +
             std::chrono::duration_cast<Nanos>(RateLimit::chanceAt(start + cpu_time) * interval_);
    };
    if (pointAfter(intervals) <= cpu_time) ++intervals;
    meter.due = pointAfter(intervals);
  }
  setPerfPeriod(meter, std::max({meter.due - cpu_time, interval_ / 8, kShortestPerfPeriod}));
  return intervals;
}

// The period must stay the same, or the overflows that fell in the kernel could not be counted.
std::int64_t CpuClocks::countPerfUserIntervals(const Meter& meter) const {
  const Nanos cpu_time = readClock(CLOCK_THREAD_CPUTIME_ID) - meter.origin;
  const std::int64_t intervals =
      intervalsOfSignal(cpu_time - meter.intervals * interval_, interval_);
  if (meter.intervals == 0 && intervals > 0) setPerfPeriod(meter, interval_);
  return intervals;
}

}  // namespace jloupe::agent
