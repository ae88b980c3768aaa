#include "agent/accounting/collection_log.h"

#include <utility>

#include "agent/hotspot/flags.h"

namespace jloupe::agent {
namespace {

constexpr std::size_t kYoungCollector = 0;
constexpr std::size_t kFullCollector = 1;
constexpr std::size_t kMarkingCollector = 2;
constexpr Nanos kWatchLength = std::chrono::milliseconds(100);
constexpr Nanos kWatchPeriod = std::chrono::milliseconds(10);

bool isGenerationalShenandoah(const VmTables& tables) {
  const std::optional<VmFlag> mode = findFlag(tables, "ShenandoahGCMode");
  const char* text = mode ? loadStatic<const char*>(mode->value) : nullptr;
  return text != nullptr && std::string_view(text) == "generational";
}

}  // namespace

CollectionLog::CollectionLog(PerfMemory memory, const VmTables& tables)
    : memory_(memory), tables_(tables), counters_(memory_.bytes()), counted_(countPauses()) {}

// A JVM that is starting has not chosen its collector yet, and still adds counters.
void CollectionLog::prepare() {
  if (is_prepared_) return;
  counters_.emplace(memory_.bytes());
  is_prepared_ = counters_->state() == PerfData::State::Complete;
  const std::optional<VmFlag> max = findFlag(tables_, "MaxHeapSize");
  heap_max_ = max ? loadStatic<std::int64_t>(max->value) : 0;
  zgc_ = ZgcUsage::find(tables_);
  is_concurrent_ = isFlagSet(tables_, "UseZGC") || isFlagSet(tables_, "UseShenandoahGC");
  has_generations_ = zgc_ ? counters_->find("sun.gc.collector.0.name") != nullptr
                          : isGenerationalShenandoah(tables_);
}

CollectionLog::PauseCounts CollectionLog::countPauses() const {
  return {counters_->number("sun.gc.collector.0.invocations").value_or(0),
          counters_->number("sun.gc.collector.1.invocations").value_or(0),
          counters_->number("sun.gc.collector.2.invocations").value_or(0)};
}

std::string_view CollectionLog::causeIn(std::string_view counter) const {
  const std::string_view cause = counters_->text(counter).value_or("");
  return cause == "No GC" ? "" : cause;
}

bool CollectionLog::pauseEnded(GcPause pause) {
  if (memory_.bytes().empty()) return false;
  const std::scoped_lock lock(mutex_);
  prepare();
  if (!is_concurrent_) {
    addPause(pause);
    return false;
  }
  heapHasFallen();
  last_cause_ = causeIn("sun.gc.cause");
  const Nanos now = monotonicNow();
  return watched_until_.exchange(now + kWatchLength) <= now;
}

std::optional<Nanos> CollectionLog::watch() {
  const Nanos now = monotonicNow();
  if (now >= watched_until_.load()) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  heapHasFallen();
  return now + kWatchPeriod;
}

void CollectionLog::addPause(GcPause pause) {
  const PauseCounts before = std::exchange(counted_, countPauses());
  const auto hasRun = [&](std::size_t collector) {
    return counted_[collector] != before[collector];
  };
  const std::optional<std::int64_t> used = heapUsedIn(*counters_);
  if (!used) return;
  // Some collectors have withdrawn the cause by now. G1 states none for its marking.
  std::string_view cause = causeIn("sun.gc.cause");
  const bool has_collected = hasRun(kYoungCollector) || hasRun(kFullCollector);
  if (cause.empty() && has_collected) cause = causeIn("sun.gc.lastCause");

  // CMS counts its marking among the full collections. G1 has no counter for it in JDK 8.
  CollectionKind kind = hasRun(kFullCollector) ? CollectionKind::Full : CollectionKind::Young;
  if (!has_collected && !cause.empty() && !hasRun(kMarkingCollector)) return;  // It was put off.
  if (!has_collected || cause.starts_with("CMS ")) kind = CollectionKind::Marking;
  add({.pause = pause, .kind = kind, .cause = std::string(cause), .heap_used = *used});
}

bool CollectionLog::heapHasFallen() {
  const std::int64_t used = zgc_ ? zgc_->used() : heapUsedIn(*counters_).value_or(0);
  if (used <= 0 || used >= std::exchange(last_used_, used)) return false;
  if (!lowest_ || used < lowest_->heap_used) {
    lowest_ = {.pause = {.start = monotonicNow()}, .cause = last_cause_, .heap_used = used};
  }
  return true;
}

// Only ZGC's counters tell that it has worked on the old generation.
void CollectionLog::addLowestPoint() {
  if (!lowest_) return;
  const PauseCounts before = std::exchange(counted_, countPauses());
  const bool has_marked_old = zgc_ && counted_[kMarkingCollector] != before[kMarkingCollector];
  lowest_->kind = has_marked_old ? CollectionKind::Marking : CollectionKind::Young;
  if (!has_generations_) lowest_->kind = CollectionKind::Concurrent;
  add(*std::exchange(lowest_, std::nullopt));
}

void CollectionLog::add(Collection collection) {
  // Far more than a second holds. Only a writer that waits for its disk lets them pile up.
  constexpr std::size_t kMostCollections = 1 << 14;
  collection.heap_max = heap_max_;
  if (collections_.size() < kMostCollections) collections_.push_back(std::move(collection));
}

// Before the first pause nothing is prepared, and nothing can have been freed.
void CollectionLog::tick() {
  const std::scoped_lock lock(mutex_);
  if (is_concurrent_ && !heapHasFallen()) addLowestPoint();
}

std::vector<Collection> CollectionLog::take() {
  const std::scoped_lock lock(mutex_);
  if (is_concurrent_) {
    heapHasFallen();
    addLowestPoint();
  }
  return std::exchange(collections_, {});
}

}  // namespace jloupe::agent
