#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tool/analysis/diff/diff.h"
#include "tool/analysis/diff/intervals.h"
#include "tool/analysis/query/selection.h"

namespace jloupe::tool {

enum class Side : std::uint8_t { Base, Candidate };

// Gathers runs one at a time, so that only one profile need be in memory.
class Comparison {
 public:
  explicit Comparison(Measure measure) { diff_.measure = measure; }

  // Throws Failure if the run cannot be compared with the earlier ones.
  void addRun(Side side, const std::string& file, const Selection& run);
  // Throws Failure if a side has no samples.
  Diff finish() &&;

 private:
  // The self or total time of a method, that of a line, or the whole.
  struct Quantity {
    std::array<Observations, 2> sides{};
    Tally in_run;
    std::uint64_t of_jvm_in_run = 0;
    std::uint64_t fingerprint = 0;  // Equal for quantities that have the same samples.
    std::uint64_t last_stack = 0;   // The serial number of the last that was counted.
  };
  struct MethodQuantities {
    Quantity self;
    Quantity total;
  };
  struct Test {
    const Quantity* quantity;
    Change* change;
  };

  void checkRun(const std::string& file, const Selection& run);
  void countStack(Side side, const WeightedStack& stack, const Stacks& stacks, double divisor);
  void count(Quantity& quantity, const Tally& tally);
  FrameId stableFrame(const Stacks& stacks, const Frame& frame);
  void estimate(const std::array<std::vector<Test>, 4>& families);
  void addWarnings();
  [[nodiscard]] std::size_t runsOf(Side side) const;

  Diff diff_;
  Quantity whole_;
  std::deque<MethodQuantities> methods_;  // By id in the diff's names.
  std::map<std::pair<MethodId, std::int32_t>, Quantity> lines_;
  IdVector<StackId, std::array<double, 2>> stack_sums_;
  std::array<Duration, 2> durations_{};
  std::set<std::pair<Recorder, std::string>> clocks_;
  std::uint64_t stack_serial_ = 0;

  std::uint64_t stack_of_jvm_ = 0;  // What the JVM's own threads have of the stack in hand.

  // Of the run in hand.
  std::vector<Quantity*> counted_;
  IdVector<MethodId, std::optional<MethodId>> stable_methods_;
  IdVector<FrameId, std::optional<FrameId>> stable_frames_;
};

}  // namespace jloupe::tool
