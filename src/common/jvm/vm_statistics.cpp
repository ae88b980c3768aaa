#include "common/jvm/vm_statistics.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "common/jvm/memory_use.h"

namespace jloupe {
namespace {

struct CollectorSign {
  std::string_view counter;
  std::string_view start;  // Of its text.
  std::string_view collector;
};

// The first that fits decides. The newer collectors publish no policy.
constexpr auto kCollectorSigns = std::to_array<CollectorSign>({
    {"sun.gc.policy.name", "GarbageFirst", "G1"},
    {"sun.gc.policy.name", "ParScav", "Parallel"},
    {"sun.gc.collector.1.name", "CMS", "CMS"},
    {"sun.gc.policy.name", "Copy:MSC", "Serial"},
    {"sun.gc.policy.name", "ParNew:MSC", "Serial"},
    {"sun.gc.collector.0.name", "Shenandoah", "Shenandoah"},
    {"sun.gc.generation.1.name", "Heap", "Epsilon"},
    {"sun.gc.collector.2.name", "Z", "ZGC"},
});

constexpr std::int64_t kLargestStatistic = std::int64_t{1} << 56;  // So that sums cannot overflow.

std::optional<std::string_view> collectorOf(const PerfData& data) {
  for (const auto& [counter, start, collector] : kCollectorSigns) {
    if (data.text(counter).value_or("").starts_with(start)) return collector;
  }
  // In JDK 11, it has one generation and nothing else.
  if (data.text("sun.gc.generation.1.name") == "old" && !data.text("sun.gc.generation.0.name")) {
    return "ZGC";
  }
  return std::nullopt;
}

std::optional<std::int64_t> amountOf(const PerfData& data, const std::string& counter) {
  const auto amount = data.number(counter);
  return amount && *amount >= 0 && *amount <= kLargestStatistic ? amount : std::nullopt;
}

// Up to JDK 7 there is a third generation, which holds the classes and is no part of the heap.
std::optional<std::int64_t> sumOverSpaces(const PerfData& data, const char* quantity) {
  std::optional<std::int64_t> sum;
  for (const char* space : {"0.space.0.", "0.space.1.", "0.space.2.", "1.space.0."}) {
    if (const auto bytes = amountOf(data, std::string("sun.gc.generation.") + space + quantity)) {
      sum = sum.value_or(0) + *bytes;
    }
  }
  return sum;
}

std::optional<Pauses> pausesOf(const PerfData& data, const std::string& count_counter,
                               const std::string& time_counter) {
  const auto count = amountOf(data, count_counter);
  const auto time = data.time(time_counter);
  return count && time ? std::optional(Pauses{*count, *time}) : std::nullopt;
}

std::optional<int> jdkReleaseOf(const PerfData& data) {
  std::string_view text = data.text("java.property.java.vm.specification.version").value_or("");
  if (text.starts_with("1.")) text.remove_prefix(2);
  int release = 0;
  std::from_chars(text.data(), text.data() + text.size(), release);
  return text.empty() ? std::nullopt : std::optional(release);
}

void readSafepoints(const PerfData& data, VmStatistics& statistics) {
  const auto reaching = data.time("sun.rt.safepointSyncTime");
  std::optional<Pauses> safepoints = pausesOf(data, "sun.rt.safepoints", "sun.rt.safepointTime");
  const std::optional<int> jdk = jdkReleaseOf(data);
  if (!reaching || !safepoints || !jdk) return;
  if (!safepointCounterIncludesReaching(*jdk)) safepoints->time += *reaching;
  statistics.safepoints = safepoints;
  statistics.time_to_safepoint = reaching;
}

}  // namespace

std::optional<std::int64_t> heapUsedIn(const PerfData& data) {
  const std::optional<std::int64_t> used = sumOverSpaces(data, "used");
  return used == 0 ? std::nullopt : used;  // Not published yet.
}

// Only these collectors split the heap for good. Under the others a generation may take all of it,
// as under Parallel from JDK 28, whose young generation may shrink to nothing.
// G1 adds some bytes to each size, for the sake of jstat.
std::optional<std::int64_t> greatestHeapIn(const PerfData& data) {
  constexpr std::int64_t kSmallestStep = 4096;
  const std::optional<std::string_view> collector = collectorOf(data);
  std::optional<std::int64_t> size = amountOf(data, "sun.gc.generation.1.maxCapacity");
  if (!size) return std::nullopt;
  if ((collector == "Serial" || collector == "Parallel" || collector == "CMS") &&
      amountOf(data, "sun.gc.generation.0.minCapacity") != 0) {
    *size += amountOf(data, "sun.gc.generation.0.maxCapacity").value_or(0);
  }
  return *size / kSmallestStep * kSmallestStep;
}

std::optional<std::int64_t> metaspaceIn(const PerfData& data) {
  const std::optional<std::int64_t> committed = amountOf(data, "sun.gc.metaspace.capacity");
  return committed == 0 ? std::nullopt : committed;
}

std::optional<std::int64_t> directBuffersIn(const PerfData& data) {
  return amountOf(data, kDirectBufferCounter);
}

VmStatistics statisticsOf(const PerfData& data) {
  VmStatistics statistics;
  statistics.collector = collectorOf(data);
  statistics.heap_used = heapUsedIn(data);
  statistics.heap_committed = sumOverSpaces(data, "capacity");
  readSafepoints(data, statistics);
  statistics.compilation_time = data.time("java.ci.totalTime");
  if (statistics.collector == "Shenandoah") return statistics;

  const auto add = [&](const std::string& collector) {
    const auto pauses = pausesOf(data, collector + "invocations", collector + "time");
    if (pauses) {
      const Pauses sum = statistics.gc_pauses.value_or(Pauses{});
      statistics.gc_pauses = {sum.count + pauses->count, sum.time + pauses->time};
    }
    return pauses;
  };
  statistics.young_pauses = add("sun.gc.collector.0.");
  statistics.full_pauses = add("sun.gc.collector.1.");
  statistics.cycle_pauses = add("sun.gc.collector.2.");
  return statistics;
}

void deferUnfinishedSafepoint(const VmStatistics& before, VmStatistics& now) {
  if (!now.safepoints || !now.time_to_safepoint) return;
  const auto growth = now.safepoints->time - before.safepoints.value_or(Pauses()).time;
  now.time_to_safepoint =
      std::min(*now.time_to_safepoint,
               before.time_to_safepoint.value_or(std::chrono::nanoseconds()) + growth);
}

}  // namespace jloupe
