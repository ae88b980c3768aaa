#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "agent/accounting/vm_counters.h"
#include "agent/hotspot/heap/zgc_usage.h"

namespace jloupe::agent {

// The cause of each garbage collection and what it left in the heap, from the JVM's counters. ZGC
// and Shenandoah free memory beside the program and tell nobody, so under them a result is the
// lowest point of a fall in the heap's use. The fall follows a pause, and the program soon fills it
// in, so the heap is watched closely for a while after each pause.
class CollectionLog {
 public:
  CollectionLog(PerfMemory memory, const VmTables& tables);

  // On the VM thread. True if a watch begins with it.
  [[nodiscard]] bool pauseEnded(GcPause pause);
  // Returns when to call it again, for as long as the watch lasts.
  std::optional<Nanos> watch();
  void tick();  // About every 100 ms.
  // Those since the last call.
  std::vector<Collection> take();

 private:
  using PauseCounts = std::array<std::int64_t, 3>;  // Of the JVM's three collectors.

  void prepare();
  [[nodiscard]] PauseCounts countPauses() const;
  [[nodiscard]] std::string_view causeIn(std::string_view counter) const;
  void addPause(GcPause pause);
  bool heapHasFallen();
  void addLowestPoint();
  void add(Collection collection);

  const PerfMemory memory_;
  const VmTables& tables_;

  std::atomic<Nanos> watched_until_{};

  std::mutex mutex_;
  std::optional<PerfData> counters_;
  PauseCounts counted_{};
  std::vector<Collection> collections_;

  bool is_prepared_ = false;
  std::int64_t heap_max_ = 0;
  bool is_concurrent_ = false;
  bool has_generations_ = false;  // Only if it is concurrent, as are the members below.
  std::optional<ZgcUsage> zgc_;
  std::int64_t last_used_ = 0;
  std::string last_cause_;
  std::optional<Collection> lowest_;
};

}  // namespace jloupe::agent
