#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tool/analysis/ownership/users_code.h"

namespace jloupe::tool {

// The readings of one process in the selected time, in their order. There is at least one.
struct MemoryCourse {
  const Recording* recording = nullptr;  // The first of its files.
  std::vector<MemoryReading> readings{};

  // Those that have the heap's part, or all if none has. To count a large heap takes long.
  // Of more than `most`, which is at least 2, evenly spaced ones with the first and the last.
  [[nodiscard]] std::vector<MemoryReading> wholeReadings(std::size_t most = SIZE_MAX) const;
};

std::vector<MemoryCourse> memoryCourses(const Selection& selection);

// The native memory that one line allocated through one function, and that was not freed.
struct HeldRow {
  FrameId place{};   // The user's innermost line, or else the innermost Java frame or `caller`.
  FrameId caller{};  // Of the allocator.
  Tally tally{};
  Duration greatest_age{};
  Duration mean_age{};  // By bytes.
};

// The largest first.
std::vector<HeldRow> heldTable(const Selection& blocks, const UsersCode& users);

}  // namespace jloupe::tool
