#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tool/analysis/query/selection.h"

namespace jloupe::tool {

struct EventTypeRow {
  std::string_view type;
  std::uint64_t count = 0;
  std::uint64_t duration = 0;  // The sum, in nanoseconds.
};

// The profile's timed events that start in the selected time, by type, the most frequent first.
// Throws UsageError for a filter that only samples can pass.
std::vector<EventTypeRow> eventTable(const Selection& selection);

}  // namespace jloupe::tool
