#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tool/profile/profile.h"

// The result of comparing runs. docs/reference/diff.md explains the method.

namespace jloupe::tool {

enum class Measure : std::uint8_t {
  Time,   // The value of an average run, in the event's unit.
  Share,  // The part of an average run, from 0 to 1.
};

// What the intervals were worked out from.
enum class Evidence : std::uint8_t { SampleCounts, SpreadOfRuns, ExactValues };

enum class Precision : std::uint8_t { Sampled, ExactCounts, ExactTimes };

// How much slower or faster a machine may be in one run than in another, when nothing shows it.
inline constexpr double kSpeedAllowance = 1.25;

// The chance that all the intervals of one diff hold together.
inline constexpr double kDiffConfidence = 0.96;

// All numbers are in the diff's measure.
struct Change {
  double base = 0;
  double candidate = 0;  // What the command line and JSON call "new".
  double low = 0;        // The confidence interval of the difference.
  double high = 0;
  // If the interval comes from holding it against the rest of each run: the difference that is left
  // when the machine's speed is taken out.
  std::optional<double> against_rest{};

  [[nodiscard]] double difference() const { return candidate - base; }
  [[nodiscard]] bool isSignificant() const { return low > 0 || high < 0; }
  // The growth, as a part of `base`, that would just have been significant. Nothing if none would.
  [[nodiscard]] std::optional<double> detectable() const {
    if (base <= 0 || base + low <= 0) return std::nullopt;
    return std::max(candidate, base + against_rest.value_or(difference())) / (base + low) - 1;
  }
};

struct MethodChange {
  MethodId method{};
  Change self;
  Change total;
  // For a method that is not the user's: the user's one under which its self time changed most.
  std::optional<MethodId> caller{};
};

struct LineChange {
  MethodId method{};
  std::int32_t line = kNoLine;
  Change self;
};

// Single stacks are not tested. Their values add up to those of the methods.
struct StackChange {
  StackId stack{};
  double base = 0;
  double candidate = 0;
};

// In nanoseconds, whatever the diff's measure.
struct PercentileChange {
  std::string_view name{};
  Change change;
  bool has_interval = true;  // False if a run has too few spans to bound the percentile.

  [[nodiscard]] bool isSignificant() const { return has_interval && change.isSignificant(); }
};

// Each number is the mean over the runs that have the span.
struct SpanChange {
  SpanName name;
  double base_count = 0;
  double candidate_count = 0;
  std::vector<PercentileChange> percentiles{};
};

// The JIT compiler treated a hot call or method differently in the two sides.
struct JitChange {
  std::string method;
  std::string callee;  // Empty if it is about the method itself.
  std::string base;    // As in "inlined", or "not inlined: too big (...)".
  std::string candidate;
  double share = 0;  // Of the side in which it is a problem.
};

struct DiffSide {
  std::vector<std::string> files;
  std::size_t runs = 0;
  std::uint64_t samples = 0;
};

struct Diff {
  Stacks names;  // Without what changes from run to run. Its stacks have no lines and no JIT tiers.
  std::set<MethodId> users_methods;  // In any run.
  std::string event;
  const EventKind* kind = &kindOfEvent(kCpuEvent);
  Unit unit = Unit::Nanoseconds;
  Measure measure = Measure::Time;
  Precision precision = Precision::Sampled;
  Evidence evidence = Evidence::SampleCounts;
  DiffSide base;
  DiffSide candidate;
  Change whole;
  double machine_factor = 1;  // How many times as long the same work took in the new runs.
  // Significant changes of self time first, then the largest.
  std::vector<MethodChange> methods;
  std::vector<LineChange> lines;
  std::vector<StackChange> stacks;
  std::vector<SpanChange> spans;
  std::vector<JitChange> jit;  // The largest first.
  std::vector<Warning> warnings;
};

}  // namespace jloupe::tool
