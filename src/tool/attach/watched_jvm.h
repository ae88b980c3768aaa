#pragma once

#include <string>

#include "common/proc/memory_meter.h"
#include "tool/attach/jvm_state.h"
#include "tool/monitor/meter.h"

namespace jloupe::tool::attach {

// A JVM that is looked at through /proc and its counters' file, and notices nothing. That file is
// copied and never mapped: whoever cuts it short would otherwise end us with SIGBUS.
class WatchedJvm {
 public:
  // From a process id or a main class. Waits for a JVM that is just starting. Throws Failure.
  explicit WatchedJvm(const std::string& name);

  [[nodiscard]] const JvmDescription& description() const { return description_; }
  [[nodiscard]] bool hasEnded() const { return process_.hasEnded(); }
  [[nodiscard]] Duration uptime() const;

  [[nodiscard]] CounterCopy counters() const;
  // What the user can do to get them, if there are none.
  [[nodiscard]] const std::string& adviceOnCounters() const { return advice_; }
  // Incomplete if the JVM has ended meanwhile.
  [[nodiscard]] Observation observe() const;
  // To count the parts takes a time that grows with the heap.
  [[nodiscard]] std::optional<MemoryUse> measureMemory(const CounterCopy& counters, bool in_parts);

 private:
  void explainLackOfCounters(const JvmState& state);

  Process process_;
  proc::MemoryMeter memory_;
  JvmDescription description_;
  std::chrono::steady_clock::time_point start_;
  Handle counter_file_;
  std::string problem_;
  std::string advice_;
};

}  // namespace jloupe::tool::attach
