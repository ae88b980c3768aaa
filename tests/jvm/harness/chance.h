#pragma once

#include <cmath>
#include <cstddef>

namespace jloupe {

// The most that a rare event is counted, with that mean, in all but one of a million runs.
inline std::size_t mostByChance(double mean) {
  double at_most = 0;
  for (std::size_t count = 0;; ++count) {
    const auto k = static_cast<double>(count);
    at_most += mean > 0 ? std::exp(k * std::log(mean) - mean - std::lgamma(k + 1)) : 1;
    if (at_most > 1 - 1e-6) return count;
  }
}

// Two counts of rare events, whose means are as `exposure` to `other_exposure`: the chance that
// the first is at least so far from its part of the sum, on that side.
inline double chanceOfSplit(double count, double other, double exposure, double other_exposure) {
  const double all = count + other;
  const double part = exposure / (exposure + other_exposure);
  if (count * other_exposure > other * exposure)
    return chanceOfSplit(other, count, other_exposure, exposure);
  double chance = 0;
  for (int below = 0; below <= count; ++below) {
    chance +=
        std::exp(std::lgamma(all + 1) - std::lgamma(below + 1) - std::lgamma(all - below + 1) +
                 below * std::log(part) + (all - below) * std::log1p(-part));
  }
  return chance;
}

// docs/performance.md has 0.01% of stacks broken, and this allows twice that.
inline std::size_t mostBrokenAmong(std::size_t samples) {
  return mostByChance(0.0002 * static_cast<double>(samples));
}

}  // namespace jloupe
