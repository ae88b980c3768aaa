#pragma once

#include <cstddef>

#include "tool/analysis/diff/diff.h"

// The statistics of a diff. docs/diff.md explains them.

namespace jloupe::tool {

// What the runs of one side say of one method or line. A run that lacks it counts as 0.
struct Observations {
  Tally tally;
  double sum = 0;  // Of each run's value in the diff's measure, as are the squares.
  double squares = 0;
  double of_jvm = 0;  // The part of the sum that the JVM's own threads took.
};

struct SideOfTest {
  const Observations& part;
  Tally whole;  // Not empty.
  std::size_t runs;
};

Evidence evidenceFrom(std::size_t base_runs, std::size_t candidate_runs, Precision precision);

// `risk` is the chance that the interval misses the true difference.
Change estimateChange(const SideOfTest& base, const SideOfTest& candidate, Measure measure,
                      double risk, Precision precision = Precision::Sampled);

}  // namespace jloupe::tool
