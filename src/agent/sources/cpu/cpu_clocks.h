#pragma once

#include <optional>

#include "agent/sources/capture/stack_taker.h"
#include "agent/sources/cpu/perf_runs.h"
#include "agent/sources/cpu/random/random_clock.h"
#include "agent/sources/cpu/short_threads.h"
#include "agent/threads/thread_clock.h"
#include "agent/threads/thread_registry.h"

namespace jloupe::agent {

// How many intervals a signal of `perf-user` stands for, given the CPU time that has no sample yet.
// That clock drifts against the thread's. Plain rounding would alternate between 0 and 2 while the
// two are half an interval apart, and each extra interval would be booked as system time.
constexpr std::int64_t intervalsOfSignal(Nanos unsampled, Nanos interval) {
  if (unsampled <= interval / 4) return 0;
  return unsampled < interval * 7 / 4 ? 1 : (unsampled + interval / 2) / interval;
}

// Keeps a CPU clock on every chosen thread, and samples a thread when its clock signals it. A
// thread for which the kernel's clocks are used up gets the clock `random`. The registry's lock
// guards it. What runs in the signal handler is in cpu_signal.cpp.
class CpuClocks final : public ThreadListener {
 public:
  // All arguments must outlive it.
  CpuClocks(const AgentOptions& options, const ThreadLayout& layout, ThreadRegistry& threads,
            StackTaker& stacks, Warnings& warnings, EventId event);

  [[nodiscard]] ClockChoice clock() const { return clock_; }

  // Asks the kernel for the best clock, which may take a while. A JVM that `is_starting` makes
  // dozens of threads, and a perf clock for each would slow it. So they get `random` at first.
  void start(bool is_starting);
  void endStartUp();
  // After the registry has stopped.
  void stop() { random_.stop(); }
  // Leaves a clock that could interrupt the system calls of native code that is not the JDK's.
  void avoidForeignCode();
  // About every 100 ms. Gives timers back if other processes need the user's queued signals.
  void reviewTimers();
  // See RandomClock::takeLateIntervals.
  Nanos takeLateTime() { return random_.takeLateIntervals() * interval_; }

 private:
  struct ThreadClock {
    Meter meter;
    PerfRuns runs;
    ClockRequest request;
    std::int64_t intervals_owed;  // From signals that were let pass.
    Nanos rest_until;
  };

  void prepare(const Arming& arming) override;
  void startSignals(const Arming& arming) override;
  void release(pid_t thread, std::uint32_t slot) override;
  void threadEnded(std::uint32_t slot) override;
  void onSignal(const Interruption& at) override;

  [[nodiscard]] ClockChoice armedClock() const {
    return puts_off_perf_ && usesPerf(clock_) ? ClockChoice::Random : clock_.load();
  }
  bool useClock(ClockChoice clock);
  std::optional<Meter> openTimerMeter(const ClockRequest& request);
  std::optional<Meter> openPerfMeter(const ClockRequest& request);
  void addUnseenSystemTime(pid_t thread, std::uint32_t slot);
  std::int64_t countIntervals(ThreadClock& own, const Interruption& at);
  std::int64_t countPerfIntervals(Meter& meter, PerfRuns& runs) const;
  std::int64_t countPerfUserIntervals(const Meter& meter) const;
  [[nodiscard]] std::int64_t weightOf(std::int64_t intervals) const {
    return intervals * interval_.count();
  }

  const AgentOptions& options_;
  const Nanos interval_;
  ThreadRegistry& threads_;
  StackTaker& stacks_;
  Warnings& warnings_;
  const EventId event_;

  std::atomic<ClockChoice> clock_;
  std::atomic<bool> puts_off_perf_{false};
  PerThread<ThreadClock> clocks_;
  ShortThreads short_threads_;
  RandomClock random_;
  std::size_t timers_ = 0;
  std::optional<std::size_t> allowed_timers_;
  std::size_t perf_descriptors_ = 0;
  int reviews_ = 0;
};

}  // namespace jloupe::agent
