#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace jloupe::tool::attach {

// How long a JVM gets for each step. A healthy one needs milliseconds.
constexpr std::chrono::seconds kPatience(5);

class Deadline {
 public:
  explicit Deadline(std::chrono::milliseconds patience) : end_(start_ + patience) {}

  [[nodiscard]] int millisecondsLeft() const {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end_ - Clock::now());
    return std::max(0, static_cast<int>(left.count()));
  }

  // Sleeps before another try, for a tenth of the wait so far. False if there is no time left.
  [[nodiscard]] bool pause() const {
    if (millisecondsLeft() == 0) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(500) + (Clock::now() - start_) / 10);
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  Clock::time_point end_;
};

}  // namespace jloupe::tool::attach
