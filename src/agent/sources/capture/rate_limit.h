#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "agent/os/clocks.h"

namespace jloupe::agent {

// Lets about 20,000 samples a second pass, and keeps their sum right. Past that rate, a sample that
// is lighter than some threshold passes only by the chance of its weight to it, and then weighs as
// much as the threshold. So heavy ones always pass. Any thread may call it.
class RateLimit {
 public:
  explicit RateLimit(std::int64_t usual_weight) : usual_weight_(usual_weight) {}

  // The weight to record it with, or nothing.
  std::optional<std::int64_t> admit(std::int64_t weight, Nanos now) {
    beginWindow(now / kWindow);
    const std::int64_t threshold = threshold_.load(std::memory_order_relaxed);
    if (weight < threshold &&
        chanceAt(now) * static_cast<double>(threshold) >= static_cast<double>(weight)) {
      return std::nullopt;
    }
    const int passed = passed_.fetch_add(1, std::memory_order_relaxed) + 1;
    if (passed >= kMostInWindow && passed % kStep == 0) {
      threshold_ = std::min(2 * std::max(threshold, usual_weight_), kHighestThreshold);
    }
    return std::max(weight, threshold);
  }

  // From 0 to 1.
  static double chanceAt(Nanos time) {
    auto bits = static_cast<std::uint64_t>(time.count()) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
    return static_cast<double>((bits ^ bits >> 32) >> 11) * 0x1p-53;
  }

 private:
  static constexpr Nanos kWindow = std::chrono::milliseconds(50);
  static constexpr int kMostInWindow = 1000;
  static constexpr int kStep = 50;
  static constexpr std::int64_t kHighestThreshold = std::int64_t{1} << 50;

  // Each quiet window halves the threshold.
  void beginWindow(std::int64_t window) {
    std::int64_t last = window_.load(std::memory_order_relaxed);
    if (window <= last || !window_.compare_exchange_strong(last, window)) return;
    const std::int64_t quiet = window - last - (passed_.exchange(0) < kMostInWindow / 2 ? 0 : 1);
    const std::int64_t lower = threshold_ >> std::min<std::int64_t>(quiet, 63);
    threshold_ = lower > usual_weight_ ? lower : 0;
  }

  const std::int64_t usual_weight_;
  std::atomic<std::int64_t> window_{0};
  std::atomic<int> passed_{0};
  std::atomic<std::int64_t> threshold_{0};
};

}  // namespace jloupe::agent
