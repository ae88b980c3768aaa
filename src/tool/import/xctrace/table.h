#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tool/import/input.h"
#include "tool/import/sample_batch.h"

namespace jloupe::tool::xctrace {

// What an exported table has of one process. Times count from the start of the run, and only the
// table of contents names the counters.
struct ProcessTable {
  std::string file;
  std::uint64_t pid = 0;
  std::string name;
  SampleBatch batch;
  std::vector<std::size_t> counter_tracks;
  std::optional<std::size_t> trigger_track;
};

// The input is at <trace-query-result>. Throws Failure.
std::vector<ProcessTable> readTable(Input& input, std::size_t lines_before, Profile& profile);

}  // namespace jloupe::tool::xctrace
