#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "tool/analysis/diff/diff.h"

// The statistics of a diff. docs/reference/diff.md explains them.

namespace jloupe::tool {

// The weights of some samples. Their squares tell how many equal samples would be as certain.
struct SampleWeights {
  double sum = 0;
  double squares = 0;

  [[nodiscard]] double typical() const { return sum > 0 ? squares / sum : 0; }
  [[nodiscard]] double count() const { return squares > 0 ? sum * sum / squares : 0; }

  SampleWeights& operator+=(const SampleWeights& other) {
    sum += other.sum;
    squares += other.squares;
    return *this;
  }
  // `part` must be among these samples.
  SampleWeights operator-(const SampleWeights& part) const {
    const double rest = sum - part.sum;
    // Weights are whole numbers, so no square is smaller than its weight but by rounding.
    return {.sum = rest, .squares = rest > 0 ? std::max(squares - part.squares, rest) : 0};
  }
};

struct Moments {
  double sum = 0;
  double squares = 0;

  void add(double value) {
    sum += value;
    squares += value * value;
  }
};

// One number for each run of a side. A run that adds none counts as 0.
struct RunSeries {
  Moments plain;
  Moments roots;  // Noise grows with the value. That of cube roots is about even.

  void add(double value) {
    plain.add(value);
    roots.add(std::cbrt(value));
  }
};

// What the runs of one side say of one method or line.
struct Observations {
  SampleWeights weights;
  RunSeries values;   // In the diff's measure.
  double of_jvm = 0;  // The part of the values' sum that the JVM's own threads took.
  // The rest of a run is its yardstick, less what this method or line has of that.
  SampleWeights in_yardstick;
  RunSeries ratios_to_rest;
  bool lacks_rest = false;  // In some run.
};

struct SideOfTest {
  const Observations& part;
  SampleWeights whole;  // Not empty.
  std::size_t runs;
  SampleWeights yardstick{};

  [[nodiscard]] SampleWeights rest() const { return yardstick - part.in_yardstick; }
};

Evidence evidenceFrom(std::size_t base_runs, std::size_t candidate_runs, Precision precision);

// The change of the values as they are. `risk` is the chance that the interval misses the truth.
Change plainChange(const SideOfTest& base, const SideOfTest& candidate, Measure measure,
                   double risk, Precision precision = Precision::Sampled);

// The change of time, if all change in the rest of the runs was the machine's. It needs three runs
// in all, and a rest in each.
std::optional<Change> changeAgainstRest(const SideOfTest& base, const SideOfTest& candidate,
                                        double risk, Precision precision);

// The clearer of those two, if there is a yardstick.
Change estimateChange(const SideOfTest& base, const SideOfTest& candidate, Measure measure,
                      double risk, Precision precision);

}  // namespace jloupe::tool
