#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tool/analysis/query/selection.h"

// Tables of exact calls. Each has its largest row first.

namespace jloupe::tool {

// Times are nanoseconds, and 0 if the calls were not timed.
struct CallRow {
  MethodId method{};
  std::uint64_t calls = 0;
  std::uint64_t total = 0;    // With its callees and all waiting. Recursion counts once.
  std::uint64_t net = 0;      // On a CPU, outside the callees that have probes.
  std::uint64_t waiting = 0;  // Off the CPU, outside those callees.
  bool is_too_small = false;  // The probes took longer than what is left.
  // CPU time in the samples under it, outside the probes. Only beside `cpu`.
  std::optional<std::uint64_t> sampled{};
};

struct AllocationRow {
  MethodId type{};
  Frame site;
  std::uint64_t objects = 0;
};

// `selection` is of `calls` or `counts`.
std::vector<CallRow> callTable(const Selection& selection);

// Under the selection's filter. Empty unless allocations were counted.
std::vector<AllocationRow> allocationTable(const Selection& selection);

// The largest among the recordings, in nanoseconds.
struct ProbeCost {
  double in_callee = 0;
  double in_caller = 0;
};

ProbeCost probeCostOf(const Profile& profile);

// `calls`, else `counts`. Throws Failure if the profile has neither.
std::string eventOfCalls(const Profile& profile);

}  // namespace jloupe::tool
