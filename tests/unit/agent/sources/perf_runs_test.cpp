#include "agent/sources/cpu/perf_runs.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace jloupe::agent {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kInterval = 100us;

// A thread whose perf clock repeats its period until it is given another, as the kernel's does.
struct PacedThread {
  explicit PacedThread(Nanos start) : origin(start), cpu_time(start), next_overflow(start) {}

  // Runs to the next signal, which `in_kernel` holds back. Returns the weight of its sample.
  std::int64_t run(Nanos in_kernel = 0ns) {
    cpu_time = next_overflow + in_kernel;
    while (next_overflow <= cpu_time) next_overflow += period;
    const auto [intervals, new_period] = runs.onSignal(cpu_time, unsampled(), kInterval);
    counted += intervals;
    if (new_period) {
      period = *new_period;
      next_overflow = cpu_time + period;
      ++settings;
    }
    return intervals;
  }

  [[nodiscard]] Nanos unsampled() const { return cpu_time - origin - counted * kInterval; }

  PerfRuns runs{};
  Nanos origin;
  Nanos cpu_time;
  Nanos next_overflow;
  Nanos period = kInterval;
  std::int64_t counted = 0;
  std::int64_t settings = 0;
};

TEST(PerfRuns, TheWeightsFollowTheCpuClockAndFewSamplesSetThePeriod) {
  std::mt19937 random(1);
  PacedThread thread(1s);
  constexpr int kSignals = 100'000;
  for (int i = 0; i < kSignals; ++i) {
    thread.run(random() % 500 == 0 ? Nanos(random() % 30'000'000) : 0ns);
    ASSERT_LE(std::chrono::abs(thread.unsampled()), PerfRuns::kUsualLength);
  }
  EXPECT_LT(thread.settings, kSignals / 15);
}

TEST(PerfRuns, WorkWithAnyPeriodGetsItsShareAboutAsExactlyAsFromIndependentSamples) {
  constexpr int kSignals = 4000;
  constexpr int kTrials = 200;
  const double usual_error = 0.5 / std::sqrt(kSignals);
  for (const Nanos rhythm : {50us, 100us, 150us, 200us, 400us, 1000us, 2000us, 4000us, 8000us,
                             12'000us, 20'000us, 40'000us}) {
    double sum = 0;
    double squares = 0;
    for (int trial = 1; trial <= kTrials; ++trial) {
      PacedThread thread(trial * 1s);
      std::int64_t in_first_half = 0;
      for (int i = 0; i < kSignals; ++i) {
        const std::int64_t weight = thread.run();
        if (thread.cpu_time % rhythm < rhythm / 2) in_first_half += weight;
      }
      const double error =
          static_cast<double>(in_first_half) / static_cast<double>(thread.counted) - 0.5;
      sum += error;
      squares += error * error;
    }
    EXPECT_NEAR(sum / kTrials, 0, usual_error / 3) << rhythm.count();
    EXPECT_LT(std::sqrt(squares / kTrials), kErrorOfRuns * usual_error) << rhythm.count();
  }
}

}  // namespace
}  // namespace jloupe::agent
