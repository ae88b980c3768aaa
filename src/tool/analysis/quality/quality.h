#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tool/analysis/query/selection.h"

namespace jloupe::tool {

// From this Sampling::precision on, a sample is at its own instruction.
inline constexpr int kExactPrecision = 2;

// Samples by cause.
struct Causes {
  std::map<std::string, Tally> by_cause;

  [[nodiscard]] Tally total() const;
};

struct ClockUse {
  Recorder recorder;
  std::string clock;
  Duration interval;
  std::string_view meaning;
  std::uint64_t period;
  int precision;

  bool operator==(const ClockUse&) const = default;
};

// Of the recordings that know what their process used, and whatever the filter.
struct CpuCoverage {
  std::uint64_t sampled = 0;
  std::uint64_t process = 0;
};

// How far a selection can be trusted.
struct Quality {
  std::vector<ClockUse> clocks;
  std::optional<CpuCoverage> coverage;
  Causes broken;
  Causes truncated;
  Causes lost;
  std::uint64_t thinned = 0;      // Left out by a rate limit. Other samples stand for them.
  double margin = 0;              // Of a share, at worst, 19 times in 20.
  std::vector<Warning> warnings;  // The gravest first.
};

// Whether it has debug info only at safepoints.
bool isCoarse(const Code& code);

Quality assessQuality(const Selection& selection);

// The warnings without which any view would mislead: no samples, and input that was left out.
std::vector<Warning> inputWarnings(const Selection& selection);
// Only the warnings about damaged or unreadable files.
std::vector<Warning> fileWarnings(const Profile& profile);

}  // namespace jloupe::tool
