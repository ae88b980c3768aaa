#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/analysis/query/selection.h"

namespace jloupe::tool {

struct LabelRow {
  std::optional<std::string> value;  // Empty for the samples that lack the key.
  Tally tally;
};

struct LabelKeyRow {
  std::string key;
  std::size_t values = 0;
  Tally tally;  // Of the samples that have the key.
};

// The rows add up to the selection's total, the largest first. Throws Failure for a key that the
// event's samples do not have.
std::vector<LabelRow> labelTable(const Selection& selection, std::string_view key);

// The keys of the selected samples, in alphabetical order.
std::vector<LabelKeyRow> labelKeyTable(const Selection& selection);

}  // namespace jloupe::tool
