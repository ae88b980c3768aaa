#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tool/analysis/diff/diff.h"
#include "tool/analysis/diff/regressions.h"
#include "tool/export/output.h"

namespace jloupe::tool {

// Sentences that say what was compared, and where the intervals come from.
std::vector<std::string> describeDiff(const Diff& diff);

// "App.parse (self) went from 1.00 s to 1.20 s (+20.0%)".
std::string describeRegression(const Diff& diff, const Regression& regression);

// Each table has at most `most_rows`.
void writeDiffText(const Diff& diff, const DiffFocus& focus, std::size_t most_rows, Output& out);

// With all the rows of the focus's methods, however small.
void writeDiffJson(const Diff& diff, const DiffFocus& focus,
                   std::span<const Regression> regressions, Output& out);

}  // namespace jloupe::tool
