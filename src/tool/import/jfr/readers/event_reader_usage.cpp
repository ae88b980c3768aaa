#include <algorithm>

#include "tool/import/jfr/readers/event_reader.h"

// The events that say what the JVM used: CPU time, pauses and its own counters.

namespace jloupe::tool::jfr_import {
namespace {

using namespace std::chrono_literals;

// Empty for the format's "not available", the smallest long.
std::optional<std::uint64_t> amountIn(const Record& event, std::string_view field) {
  const std::uint64_t amount = event.number(field);
  return static_cast<std::int64_t>(amount) < 0 ? std::nullopt : std::optional(amount);
}

// The bound keeps the sums of a corrupt file from overflowing.
std::optional<std::uint64_t> growthIn(const Record& event, std::string_view field) {
  const std::optional<std::uint64_t> amount = amountIn(event, field);
  if (amount > static_cast<std::uint64_t>(Duration(24h).count())) throw Malformed();
  return amount;
}

std::optional<Duration> timeIn(const Record& event, std::string_view field) {
  const std::optional<std::uint64_t> nanoseconds = growthIn(event, field);
  return nanoseconds ? std::optional(Duration(*nanoseconds)) : std::nullopt;
}

}  // namespace

std::pair<Instant, Instant> EventReader::spanOf(const Record& event) const {
  const Instant start = chunk_.clock.toInstant(event.number(plan_->time));
  const Duration length = chunk_.clock.toDuration(event.number("duration"));
  return {start, start + std::clamp<Duration>(length, 0ns, 24h)};
}

void EventReader::readThreadCpu(const Record& event) {
  const auto [entry, is_new] = accounts_.try_emplace(event.number("account"));
  if (is_new) {
    const auto* row =
        std::ranges::find(kCpuAccounts, constants_.text(event, "account"), &CpuAccountRow::name);
    entry->second = row == kCpuAccounts.end() ? &rowOf(CpuAccount::Unattributed) : row;
  }
  const CpuAccountRow& row = *entry->second;
  const Duration time = timeIn(event, "time").value_or(0ns);
  cpu_reading_.times[row.account] += time;
  if (row.role) cpu_reading_.threads.push_back({threadOf(event, row.role), row.account, time});
}

// It follows its threads, so a reading that a torn file has only in part is left out.
void EventReader::readCpuReading(const Record& event) {
  CpuReading reading = std::exchange(cpu_reading_, {});
  std::tie(reading.start, reading.end) = spanOf(event);
  reading.times[CpuAccount::Unattributed] += timeIn(event, "unattributedTime").value_or(0ns);
  reading.threads.shrink_to_fit();
  recording_.usage.cpu.push_back(std::move(reading));
}

void EventReader::readEventCount(const Record& event) {
  const auto [start, end] = spanOf(event);
  std::string name = constants_.text(event, "event");
  if (const std::optional<std::uint64_t> count = amountIn(event, "count")) {
    recording_.usage.counters.push_back({start, end, std::move(name), *count});
  } else {
    recording_.usage.missing_counters.emplace(std::move(name), constants_.text(event, "problem"));
  }
}

void EventReader::readVmReading(const Record& event) {
  const auto [start, end] = spanOf(event);
  recording_.usage.vm.push_back({.start = start,
                                 .end = end,
                                 .heap_used = amountIn(event, "heapUsed"),
                                 .heap_committed = amountIn(event, "heapCommitted"),
                                 .safepoints = growthIn(event, "safepoints"),
                                 .safepoint_time = timeIn(event, "safepointTime"),
                                 .compilation_time = timeIn(event, "compilationTime")});
  recording_.usage.has_pauses = true;
}

void EventReader::readJdkHeapSummary(const Record& event) {
  VmReading& reading = recording_.usage.vm.emplace_back();
  std::tie(reading.start, reading.end) = spanOf(event);
  reading.heap_used = amountIn(event, "heapUsed");
  if (const Field* space = event.field("heapSpace");
      space != nullptr && !space->is_array && space->encoding == Encoding::Struct) {
    Cursor cursor(event.bytes("heapSpace"));
    reading.heap_committed = amountIn(Record(*space->type, cursor), "committedSize");
  }
}

void EventReader::readGcPause(const Record& event) {
  const auto [start, end] = spanOf(event);
  recording_.usage.pauses.push_back({start, end - start});
  recording_.usage.has_pauses = true;
}

// The VM thread works for the collector during a pause, and is then a thread of that role.
ThreadId EventReader::sampledThreadOf(const Record& sample, Instant time) {
  const ThreadId id = threadOf(sample);
  const Thread& thread = profile_.threads[id];
  if (thread.role != ThreadRole::Vm || thread.name != kVmThreadName) return id;
  const std::vector<GcPause>& pauses = recording_.usage.pauses;
  const auto next = std::ranges::upper_bound(pauses, time, {}, &GcPause::start);
  const bool collects = next != pauses.begin() && time < next[-1].start + next[-1].length;
  return collects ? threadOf(sample, ThreadRole::Gc) : id;
}

}  // namespace jloupe::tool::jfr_import
