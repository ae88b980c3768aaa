#pragma once

#include <cstdint>
#include <optional>

#include "common/jvm/vm_statistics.h"
#include "tool/profile/units.h"

namespace jloupe::tool {

// Whether the JVM's counters show the heap growing between two collections.
bool publishesHeapGrowth(const PerfData& data, const VmStatistics& statistics);

// Estimates how fast a JVM allocates. No counter says so: it is the growth of the heap, and at each
// collection what was left of eden. Eden changes its size, so frequent looks give better figures.
class AllocationMeter {
 public:
  void look(const PerfData& data, Duration uptime);

  // In bytes per second, over the time that the looks since the last call have added. Nothing if
  // the counters cannot tell.
  std::optional<std::int64_t> takeRate();

 private:
  struct Look {
    Duration time{};  // Of which the counters speak.
    std::int64_t collections = 0;
    std::int64_t heap_used = 0;
    std::int64_t eden_used = 0;
    std::int64_t eden_size = 0;
  };

  std::optional<Look> last_;
  double bytes_ = 0;
  Duration time_{};
  bool has_gap_ = false;
};

}  // namespace jloupe::tool
