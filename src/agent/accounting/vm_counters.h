#pragma once

#include <mutex>
#include <optional>
#include <string_view>

#include "agent/hotspot/vm_tables.h"
#include "agent/store/usage.h"
#include "common/jvm/vm_statistics.h"

namespace jloupe::agent {

// Where the JVM keeps its counters, whether it shares them or not. They are never unmapped.
class PerfMemory {
 public:
  explicit PerfMemory(const VmTables& tables)
      : start_(tables.findField({"PerfMemory::_start"})),
        capacity_(tables.findField({"PerfMemory::_capacity"})) {}

  // Empty early in the JVM's start, and always under -XX:-UsePerfData.
  [[nodiscard]] std::string_view bytes() const;

 private:
  std::optional<Address> start_;
  std::optional<Address> capacity_;
};

// Follows heap, safepoints and compilation in those counters, from when it is made.
class VmCounters {
 public:
  explicit VmCounters(PerfMemory memory) : memory_(memory), last_(read()) {}

  // What has changed since the last call.
  VmUsage take();

  // What changes after this is left out. For any thread.
  void close();

 private:
  VmStatistics read();

  const PerfMemory memory_;
  std::optional<PerfData> data_;
  VmStatistics last_;
  std::mutex mutex_;
  std::optional<VmStatistics> closing_;
};

}  // namespace jloupe::agent
