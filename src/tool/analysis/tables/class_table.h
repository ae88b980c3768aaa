#pragma once

#include <optional>
#include <vector>

#include "tool/analysis/query/selection.h"

namespace jloupe::tool {

struct ClassRow {
  std::string_view type;
  Tally tally;
  std::optional<std::uint64_t> objects;
  // Of live objects at the end of their recording. The mean is by weight.
  std::optional<Duration> mean_age;
  std::optional<Duration> greatest_age;
};

// The largest first, and equal ones by name. Throws Failure for an event whose samples have no
// class.
std::vector<ClassRow> classTable(const Selection& selection);

}  // namespace jloupe::tool
