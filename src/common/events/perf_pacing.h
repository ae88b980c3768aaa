#pragma once

#include <chrono>

// What the agent's pacing of the clock `perf` means for a reader of its samples.

namespace jloupe {

// Up to this interval, one random period serves for a run of samples.
inline constexpr std::chrono::nanoseconds kLongestIntervalInRuns = std::chrono::microseconds(500);

// The samples of a run are not independent. On periodic work, a share's standard error is at most
// this many times that of independent ones.
inline constexpr double kErrorOfRuns = 1.25;

}  // namespace jloupe
