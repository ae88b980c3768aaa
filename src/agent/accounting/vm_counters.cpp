#include "agent/accounting/vm_counters.h"

#include <utility>

namespace jloupe::agent {

std::string_view PerfMemory::bytes() const {
  const char* start = start_ && capacity_ ? loadStatic<const char*>(*start_) : nullptr;
  return start == nullptr ? "" : std::string_view(start, loadStatic<std::size_t>(*capacity_));
}

VmUsage VmCounters::take() {
  const std::scoped_lock lock(mutex_);
  const VmStatistics before = std::exchange(last_, closing_ ? *closing_ : read());
  deferUnfinishedSafepoint(before, last_);
  VmUsage usage{.heap_used = last_.heap_used, .heap_committed = last_.heap_committed};
  if (last_.safepoints && last_.time_to_safepoint) {
    const Pauses earlier = before.safepoints.value_or(Pauses());
    usage.safepoints = last_.safepoints->count - earlier.count;
    usage.safepoint_time = last_.safepoints->time - earlier.time;
    usage.time_to_safepoint =
        *last_.time_to_safepoint - before.time_to_safepoint.value_or(Nanos(0));
  }
  if (last_.compilation_time) {
    usage.compilation_time = *last_.compilation_time - before.compilation_time.value_or(Nanos(0));
  }
  return usage;
}

void VmCounters::close() {
  const std::scoped_lock lock(mutex_);
  closing_ = read();
}

// The JVM adds its clock's frequency, its properties and then its command only after agents have
// started, when the counters are already marked as complete.
VmStatistics VmCounters::read() {
  if (!data_ || data_->find("sun.rt.javaCommand") == nullptr) data_.emplace(memory_.bytes());
  return statisticsOf(*data_);
}

}  // namespace jloupe::agent
