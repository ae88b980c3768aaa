#include "tool/monitor/allocation_meter.h"

#include <algorithm>
#include <utility>

namespace jloupe::tool {
namespace {

std::int64_t sizeCounter(const PerfData& data, std::string_view name) {
  return std::clamp<std::int64_t>(data.number(name).value_or(0), 0, std::int64_t{1} << 56);
}

Duration timeOfLastCollection(const PerfData& data) {
  return std::max(data.time("sun.gc.collector.0.lastEntryTime").value_or(Duration{}),
                  data.time("sun.gc.collector.1.lastEntryTime").value_or(Duration{}));
}

// The buffers that threads took from eden are counted, in words. Large arrays bypass them.
std::int64_t edenUseAtLastCollection(const PerfData& data, std::int64_t eden_size) {
  const auto cause = data.text("sun.gc.lastCause");
  const std::int64_t in_buffers = 8 * sizeCounter(data, "sun.gc.tlab.alloc");
  if (cause == "Allocation Failure") return eden_size;
  // G1's figure for eden includes a reserve.
  if (cause == "G1 Evacuation Pause" && in_buffers < eden_size / 2) return eden_size;
  return std::min(in_buffers, eden_size);
}

}  // namespace

bool publishesHeapGrowth(const PerfData& data, const VmStatistics& statistics) {
  if (statistics.collector == "ZGC") return false;
  // These relied on a sampler, which also wrote that clock, and which JDK 25 no longer has.
  const bool is_sampled = statistics.collector == "Serial" || statistics.collector == "Parallel";
  return !is_sampled || data.number("sun.os.hrt.ticks");
}

void AllocationMeter::look(const PerfData& data, Duration uptime) {
  const VmStatistics statistics = statisticsOf(data);
  // These free memory while the application allocates, so the heap's use tells neither.
  if (statistics.collector == "ZGC" || statistics.collector == "Shenandoah") return;
  // During a collection, some counters are ahead of others.
  if (!statistics.heap_committed || data.text("sun.gc.cause") != "No GC") return;

  const bool sees_growth = publishesHeapGrowth(data, statistics);
  const bool full_empties_eden = statistics.collector != "CMS";
  const Look now{
      .time = sees_growth ? uptime : timeOfLastCollection(data),
      .collections = statistics.young_pauses.value_or(Pauses{}).count +
                     (full_empties_eden ? statistics.full_pauses.value_or(Pauses{}).count : 0),
      .heap_used = statistics.heap_used.value_or(0),
      .eden_used = sizeCounter(data, "sun.gc.generation.0.space.0.used"),
      .eden_size = sizeCounter(data, "sun.gc.generation.0.space.0.capacity")};
  const std::optional<Look> before = std::exchange(last_, now);
  if (!before || now.time <= before->time) return;

  time_ += now.time - before->time;
  const std::int64_t collections = now.collections - before->collections;
  if (collections <= 0) {
    bytes_ += static_cast<double>(std::max<std::int64_t>(now.heap_used - before->heap_used, 0));
    return;
  }
  // Those arrays are made outside eden, and freed before we see them.
  has_gap_ |= data.text("sun.gc.lastCause") == "G1 Humongous Allocation";
  const auto eden = static_cast<double>(edenUseAtLastCollection(data, before->eden_size));
  bytes_ += std::max(eden - static_cast<double>(before->eden_used), 0.0) +
            eden * static_cast<double>(collections - 1) + static_cast<double>(now.eden_used);
}

std::optional<std::int64_t> AllocationMeter::takeRate() {
  if (time_ <= Duration{}) return std::nullopt;
  const std::chrono::duration<double> time = std::exchange(time_, {});
  const double rate = std::min(std::exchange(bytes_, 0) / time.count(), 1e18);
  return std::exchange(has_gap_, false) ? std::nullopt
                                        : std::optional(static_cast<std::int64_t>(rate));
}

}  // namespace jloupe::tool
