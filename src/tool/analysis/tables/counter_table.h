#pragma once

#include <map>
#include <string>
#include <vector>

#include "tool/analysis/query/selection.h"

namespace jloupe::tool {

struct CounterRow {
  std::string name;
  Unit unit = Unit::Events;
  std::uint64_t value = 0;
};

struct RatioRow {
  std::string name;
  std::string meaning;
  double value = 0;
};

struct CounterTable {
  std::vector<CounterRow> rows;
  std::vector<RatioRow> ratios;
  std::map<std::string, std::string> unavailable;  // With the reason.
  bool is_estimate = false;                        // Some rows are the sums of samples.
};

// What was counted in the selected time and processes. An event that was only sampled follows the
// other filters too.
CounterTable counterTable(const Selection& selection);

}  // namespace jloupe::tool
