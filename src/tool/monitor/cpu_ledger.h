#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/jvm/thread_role.h"
#include "tool/monitor/observation.h"

namespace jloupe::tool {

struct ThreadUse {
  int id = 0;
  std::string name;
  CpuAccount account = CpuAccount::Unattributed;
  Duration total{};
  Duration recent{};  // Since the observation before, or since it started.
};

// What a JVM's counters tell of its VM thread's work since it started, in elapsed time.
struct VmOperations {
  Duration all{};
  Duration collections{};
  bool is_collecting = false;  // The times then lack that collection.
};

// A JVM's CPU time by account, from a series of observations. No account ever shrinks: a thread
// that ends leaves what it was last seen with, and the rest of its time is unattributed.
class CpuLedger {
 public:
  // Given `operations`, the collector gets an estimated part of the VM thread's time.
  void add(const Observation& observation, const std::optional<VmOperations>& operations);

  [[nodiscard]] const CpuTimes& times() const { return times_; }
  [[nodiscard]] const std::vector<ThreadUse>& threads() const { return threads_; }
  // If not, all is unattributed.
  [[nodiscard]] bool hasNames() const { return has_names_; }
  [[nodiscard]] bool hasGcThreads() const { return has_gc_threads_; }

 private:
  [[nodiscard]] Duration collectingPartOf(Duration cpu, const VmOperations& now) const;

  CpuTimes times_;
  std::vector<ThreadUse> threads_;
  std::map<std::pair<int, Duration>, Duration> last_seen_;
  VmOperations operations_;
  bool has_names_ = false;
  bool has_gc_threads_ = false;
};

}  // namespace jloupe::tool
