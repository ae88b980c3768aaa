#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "agent/os/clocks.h"
#include "agent/sources/capture/rate_limit.h"
#include "common/events/perf_pacing.h"

namespace jloupe::agent {

// Paces the clock `perf` at short intervals. Setting a period costs as much as the rest of a sample
// does in a virtual machine, so one period serves for a run of about 2 ms. Its rate is random, so
// that the clock locks onto no period of the program's. It starts as zero bytes. Signal-safe.
class PerfRuns {
 public:
  static constexpr Nanos kUsualLength = std::chrono::milliseconds(2);

  // A thread's first samples have periods of their own, since it may end within a run.
  static constexpr bool serves(Nanos interval, std::int64_t counted) {
    return interval <= kLongestIntervalInRuns && counted * interval >= kUsualLength;
  }

  struct Turn {
    std::int64_t intervals = 0;
    std::optional<Nanos> new_period{};
  };

  // `unsampled` is the part of the thread's CPU time that no sample stands for. It may be negative.
  Turn onSignal(Nanos cpu_time, Nanos unsampled, Nanos interval) {
    // The perf clock runs ahead while a hypervisor has taken the CPU.
    if (cpu_time < due_ - period_ / 2) return {};
    // Signals merge while the thread is in the kernel.
    const std::int64_t overflows =
        period_ == Nanos(0) ? 1 : 1 + std::max(cpu_time - due_ + period_ / 4, Nanos(0)) / period_;
    Turn turn{.intervals = overflows};
    if (std::chrono::abs(unsampled - overflows * interval) > kUsualLength) {
      turn.intervals = std::max<std::int64_t>(unsampled / interval, 0);
    }
    due_ += overflows * period_;
    if (cpu_time < end_) return turn;

    const auto length = kUsualLength * (0.5 + RateLimit::chanceAt(cpu_time));
    const double catching_up = (unsampled - turn.intervals * interval) / length;
    // Only the correction is bounded. A bound on the sum would be a rate that often recurs.
    const double rate =
        0.6 + 0.8 * RateLimit::chanceAt(-cpu_time) + std::clamp(catching_up, -0.35, 0.35);
    period_ = std::chrono::duration_cast<Nanos>(interval / rate);
    due_ = cpu_time + period_;
    end_ = cpu_time + std::chrono::duration_cast<Nanos>(length);
    turn.new_period = period_;
    return turn;
  }

 private:
  Nanos period_;
  Nanos due_;  // The thread's CPU time at the next signal,
  Nanos end_;  // and at the end of the run.
};

}  // namespace jloupe::agent
