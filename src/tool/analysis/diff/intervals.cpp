#include "tool/analysis/diff/intervals.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace jloupe::tool {
namespace {

// By how much of itself the work of the compilers and the collector may differ between equal runs.
constexpr double kJvmAllowance = 0.5;

struct Bounds {
  double low;
  double high;
};

Bounds hullOf(Bounds a, Bounds b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

// A value, and how far below and above it the truth may be.
struct Estimate {
  double value;
  double below;
  double above;

  Estimate operator/(double divisor) const {
    return {value / divisor, below / divisor, above / divisor};
  }
};

// Zou and Donner's way to join two intervals that are not symmetric.
Bounds boundsOfDifference(const Estimate& base, const Estimate& candidate) {
  const double difference = candidate.value - base.value;
  return {difference - std::hypot(candidate.below, base.above),
          difference + std::hypot(candidate.above, base.below)};
}

// Byar's form of the exact limits of a Poisson count, which also holds for counts near 0.
Estimate poissonEstimate(const Tally& tally, double value_of_sample, double z) {
  const auto count = static_cast<double>(tally.samples);
  const auto limit = [](double n, double deviate) {
    return n == 0 ? 0
                  : n * std::pow(std::max(1 - 1 / (9 * n) + deviate / (3 * std::sqrt(n)), 0.0), 3);
  };
  return {static_cast<double>(tally.value), (count - limit(count, -z)) * value_of_sample,
          (limit(count + 1, z) - count) * value_of_sample};
}

double meanWeight(const Tally& tally) {
  return shareOf(tally.value, tally.samples);
}

Tally restOf(const SideOfTest& side) {
  return {side.whole.samples - side.part.tally.samples, side.whole.value - side.part.tally.value};
}

double meanOf(const SideOfTest& side) {
  return side.part.sum / static_cast<double>(side.runs);
}

// The side's mean, with the error that sampling alone gives it.
Estimate countedEstimate(const SideOfTest& side, const SideOfTest& other, Measure measure,
                         double z) {
  const auto estimate = [&](const Tally& tally, const Tally& on_other_side) {
    const double weight = tally.samples > 0
                              ? meanWeight(tally)
                              : std::max(meanWeight(side.whole), meanWeight(on_other_side));
    return poissonEstimate(tally, weight, z);
  };
  const Estimate part = estimate(side.part.tally, other.part.tally);
  if (measure == Measure::Time) return part / static_cast<double>(side.runs);

  // A share is as certain as the smaller of itself and the rest.
  const Estimate rest = estimate(restOf(side), restOf(other));
  const auto whole = static_cast<double>(side.whole.value);
  const double divisor = whole / std::sqrt(std::max(part.value, rest.value) / whole);
  if (part.value <= rest.value) return {meanOf(side), part.below / divisor, part.above / divisor};
  return {meanOf(side), rest.above / divisor, rest.below / divisor};
}

// The difference if the change in the rest of the program was only the machine's speed, as far as
// the allowance lets that be.
Bounds boundsAtEqualSpeed(const Estimate& base, const Estimate& candidate, const Tally& base_rest,
                          const Tally& candidate_rest, double z) {
  const Bounds widest = hullOf(boundsOfDifference(base, candidate / kSpeedAllowance),
                               boundsOfDifference(base, candidate / (1 / kSpeedAllowance)));
  // A small rest is mostly start-up and the JVM's own work, which say little of the machine.
  if (static_cast<double>(base_rest.value) < base.value / 2 ||
      static_cast<double>(candidate_rest.value) < candidate.value / 2 || base_rest.value == 0 ||
      candidate_rest.value == 0) {
    return widest;
  }
  const double relative_error = z * std::sqrt(1 / static_cast<double>(base_rest.samples) +
                                              1 / static_cast<double>(candidate_rest.samples));
  Estimate scaled = candidate / shareOf(candidate_rest.value, base_rest.value);
  scaled.below = std::hypot(scaled.below, scaled.value * -std::expm1(-relative_error));
  scaled.above = std::hypot(scaled.above, scaled.value * std::expm1(relative_error));
  const Bounds bounds = boundsOfDifference(base, scaled);
  return {std::max(bounds.low, widest.low), std::min(bounds.high, widest.high)};
}

// Student's interval. Its pooled error is too small when the side with fewer runs varies more.
double marginOfRuns(const SideOfTest& base, const SideOfTest& candidate, double risk) {
  double scatter = 0;
  double reciprocals = 0;
  double unpooled = 0;
  for (const SideOfTest* side : {&base, &candidate}) {
    const auto runs = static_cast<double>(side->runs);
    const double own = std::max(side->part.squares - side->part.sum * meanOf(*side), 0.0);
    scatter += own;
    reciprocals += 1 / runs;
    if (runs > 1) unpooled += own / (runs - 1) / runs;
  }
  const auto freedom = static_cast<double>(base.runs + candidate.runs - 2);
  return quantile(complement(boost::math::students_t(freedom), risk / 2)) *
         std::sqrt(std::max(scatter / freedom * reciprocals, unpooled));
}

Change exactChange(const SideOfTest& base, const SideOfTest& candidate, double risk,
                   Precision precision) {
  const double before = meanOf(base);
  const double after = meanOf(candidate);
  if (evidenceFrom(base.runs, candidate.runs, precision) == Evidence::SpreadOfRuns) {
    const double margin = marginOfRuns(base, candidate, risk);
    return {before, after, after - before - margin, after - before + margin};
  }
  const double allowance = precision == Precision::ExactTimes ? kSpeedAllowance : 1;
  return {before, after, after / allowance - before, after * allowance - before};
}

}  // namespace

Evidence evidenceFrom(std::size_t base_runs, std::size_t candidate_runs, Precision precision) {
  if (base_runs + candidate_runs > 2) return Evidence::SpreadOfRuns;
  return precision == Precision::Sampled ? Evidence::SampleCounts : Evidence::ExactValues;
}

Change estimateChange(const SideOfTest& base, const SideOfTest& candidate, Measure measure,
                      double risk, Precision precision) {
  if (precision != Precision::Sampled) return exactChange(base, candidate, risk, precision);
  const double z = quantile(complement(boost::math::normal(), risk / 2));
  const Estimate before = countedEstimate(base, candidate, measure, z);
  const Estimate after = countedEstimate(candidate, base, measure, z);
  // A few runs can agree by luck, so no interval is narrower than the sample counts allow.
  Bounds bounds = boundsOfDifference(before, after);
  if (evidenceFrom(base.runs, candidate.runs, precision) == Evidence::SpreadOfRuns) {
    const double difference = after.value - before.value;
    const double margin = marginOfRuns(base, candidate, risk);
    bounds = hullOf(bounds, {difference - margin, difference + margin});
  } else {
    if (measure == Measure::Time) {
      bounds =
          hullOf(bounds, boundsAtEqualSpeed(before, after, restOf(base), restOf(candidate), z));
    }
    const double margin = kJvmAllowance * (base.part.of_jvm + candidate.part.of_jvm) / 2;
    bounds = {bounds.low - margin, bounds.high + margin};
  }
  if (measure == Measure::Share) bounds = {std::max(bounds.low, -1.0), std::min(bounds.high, 1.0)};
  return {before.value, after.value, bounds.low, bounds.high};
}

}  // namespace jloupe::tool
