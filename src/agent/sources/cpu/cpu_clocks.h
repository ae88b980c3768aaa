#pragma once

#include <optional>

#include "agent/sources/capture/stack_taker.h"
#include "agent/sources/cpu/short_threads.h"
#include "agent/sources/cpu/timer_rota.h"
#include "agent/threads/thread_clock.h"
#include "agent/threads/thread_registry.h"

namespace jloupe::agent {

// How many intervals a perf clock's signal stands for, given the CPU time that has no sample yet.
// That clock drifts against the thread's. Plain rounding would alternate between 0 and 2 while the
// two are half an interval apart, and perf-user would book each extra interval as system time.
constexpr std::int64_t intervalsOfSignal(Nanos unsampled, Nanos interval) {
  if (unsampled <= interval / 4) return 0;
  return unsampled < interval * 7 / 4 ? 1 : (unsampled + interval / 2) / interval;
}

// Keeps a CPU clock on every chosen thread, and samples a thread when its clock signals it. The
// registry's lock guards it. What runs in the signal handler is in cpu_signal.cpp.
class CpuClocks final : public ThreadListener {
 public:
  // All arguments must outlive it.
  CpuClocks(const AgentOptions& options, ThreadRegistry& threads, StackTaker& stacks,
            Warnings& warnings, EventId event);

  [[nodiscard]] ClockChoice clock() const { return clock_; }

  // Asks the kernel for the best clock, which may take a while.
  void settleOnClock();
  // Leaves a clock that could interrupt the system calls of native code that is not the JDK's.
  void avoidForeignCode();
  // About every 100 ms. Passes timers from idle threads to busy ones that have none.
  void shareTimers();

 private:
  struct ThreadClock {
    std::optional<Meter> meter;
    ClockRequest request;
    std::int64_t intervals_owed;  // From signals that were let pass.
    Nanos rest_until;
    std::atomic<bool> has_fired;  // Since the meter was opened.
  };

  void prepare(const Arming& arming) override;
  void startSignals(const Arming& arming) override;
  void release(pid_t thread, std::uint32_t slot) override;
  void threadEnded(std::uint32_t slot) override;
  void onSignal(const Interruption& at) override;

  void useClock(ClockChoice clock);
  void moveTimers();
  std::optional<Meter> openMeter(const ClockRequest& request, bool is_loan);
  std::optional<Meter> openPerfMeter(ClockChoice clock, const ClockRequest& request);
  void closeMeter(pid_t thread, std::uint32_t slot, const Meter& meter);
  std::int64_t countIntervals(Meter& meter, const siginfo_t& info) const;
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
  PerThread<ThreadClock> clocks_;
  ShortThreads short_threads_;
  TimerRota rota_;
  std::optional<bool> has_spare_clock_;
  std::size_t perf_descriptors_ = 0;
  int sharings_ = 0;
};

}  // namespace jloupe::agent
