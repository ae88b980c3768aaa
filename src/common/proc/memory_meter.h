#pragma once

#include <optional>
#include <string>

#include "common/jvm/memory_use.h"
#include "common/jvm/perf_data.h"
#include "common/proc/cgroups.h"
#include "common/proc/memory_map.h"

namespace jloupe::proc {

// Measures a JVM's memory, from inside or from outside. It keeps no file open.
class MemoryMeter {
 public:
  // `process` is the JVM's folder of /proc. Without `heap`, that is found by its size.
  explicit MemoryMeter(std::string process, std::optional<Extent> heap = std::nullopt);

  // What the kernel and the JVM have counted anyway. Nothing if the process has ended.
  [[nodiscard]] std::optional<MemoryUse> readTotals(const PerfData& counters) const;

  // Adds the heap, the code cache and the stacks, in a time that grows with their size. smaps would
  // hold up the JVM's calls of mmap for all that time, and pagemap does so for 2 MB at once.
  void countPages(const PerfData& counters, MemoryUse& use);

 private:
  bool readResident(MemoryUse& use) const;

  std::string process_;
  std::optional<Extent> heap_;
  Cgroups cgroups_;
  std::int64_t repeated_heap_ = 0;  // What the kernel counted more than once at the last count.
};

}  // namespace jloupe::proc
