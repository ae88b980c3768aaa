#include <fmt/format.h>

#include <algorithm>

#include "tool/analysis/findings/jvm/heap_course.h"
#include "tool/analysis/findings/jvm/steady_growth.h"
#include "tool/analysis/findings/jvm/warm_up.h"
#include "tool/analysis/findings/rules.h"

// A leak grows in every quarter of the recording, and a late collection of the whole heap does not
// free it. A cache that levels off fails the first test, and promoted garbage the second.

namespace jloupe::tool {
namespace {

constexpr std::uint64_t kLeastGrowth = 8 << 20;
struct Growth {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  Duration length{};

  [[nodiscard]] std::uint64_t bytes() const { return to - std::min(from, to); }
  [[nodiscard]] bool isLarge() const { return bytes() >= std::max(kLeastGrowth, from / 20); }
};

std::optional<Growth> growthAfterCollections(const WholeJvm& jvm, const HeapCourse& heap) {
  constexpr std::size_t kFewestResults = 8;
  if (heap.resultCount() < kFewestResults) return std::nullopt;
  // No growth can show after the last floor. A long time without one is a sign that it has ended.
  const Instant earliest_end = jvm.span.end - (jvm.span.end - heap.firstResult()) / 8;
  const TimeSpan span{.start = heap.firstResult(), .end = std::max(heap.lastFloor(), earliest_end)};
  Quarters gains{};
  for (int quarter = 0; span.start < span.end && quarter < kQuarters; ++quarter) {
    gains[quarter] = heap.floorFrom(endOfQuarter(span, quarter + 1)) -
                     heap.floorFrom(endOfQuarter(span, quarter));
  }
  const Growth growth{.from = heap.floorFrom(span.start),
                      .to = heap.floorFrom(span.end),
                      .length = span.end - span.start};
  return isSteady(gains) && growth.isLarge() ? std::optional(growth) : std::nullopt;
}

// The least that the heap is known to have held by then. 0 if nothing was published yet.
std::uint64_t leastHeapUntil(const WholeJvm& jvm, const HeapCourse& heap, Instant time) {
  std::optional<std::uint64_t> least;
  const auto note = [&](Instant at, std::optional<std::uint64_t> used) {
    if (used && at <= time && jvm.holds(at)) least = std::min(least.value_or(*used), *used);
  };
  for (const Collection& collection : heap.collections())
    note(collection.end(), collection.heap_used);
  for (const Recording* recording : jvm.recordings) {
    for (const VmReading& reading : recording->usage.vm) note(reading.end, reading.heap_used);
  }
  return least.value_or(0);
}

// For a recording with too few collections to show a trend. A store that replaces its objects
// slowly has survivors of every age too, so the heap must have grown with them.
std::optional<Growth> growthOfPile(const Pile& pile, const WholeJvm& jvm, const HeapCourse& heap,
                                   const HeapCourse::Level& proof) {
  if (!growsSteadily(pile, jvm)) return std::nullopt;
  const TimeSpan span = spanOf(pile, jvm.span.end);
  const Instant first_reading = jvm.span.start + std::chrono::milliseconds(1500);
  const Growth growth{
      .from = leastHeapUntil(jvm, heap, std::max(endOfQuarter(span, 1), first_reading)),
      .to = proof.bytes,
      .length = span.end - span.start};
  const bool is_borne_out = growth.isLarge() && growth.bytes() >= pile.tally.value / 3;
  return is_borne_out && pile.tally.value >= kLeastGrowth ? std::optional(growth) : std::nullopt;
}

Finding describeLeak(const Growth& growth, const HeapCourse& heap) {
  return {.code = "heap-leak",
          .title = "the heap keeps growing",
          .costs = {{.share = shareOf(growth.bytes(), heap.maximum().value_or(growth.to)),
                     .of = heap.maximum() ? "the heap's limit" : "the heap"}},
          .evidence = fmt::format(
              "The heap in use grew steadily from {} to {} in {}, and a collection of the whole "
              "heap did not free that.",
              formatValue(growth.from, Unit::Bytes), formatValue(growth.to, Unit::Bytes),
              formatDuration(growth.length)),
          .advice =
              "Find the collection, cache or listener that keeps these objects, and remove "
              "them from it or bound its size.",
          .more = {.record_with = "-e cpu,live --live-gc"}};
}

std::optional<Finding> leakOf(const RuleInput& seen, const WholeJvm& jvm) {
  const HeapCourse heap(jvm);
  const std::optional<HeapCourse::Level> proof = heap.lastProof();
  if (!proof || proof->time < jvm.span.end - (jvm.span.end - jvm.span.start) / 3 ||
      isWarmingUp(jvm, {.start = endOfQuarter(jvm.span, kQuarters - 1), .end = jvm.span.end})) {
    return std::nullopt;
  }
  const Selection* live = seen.of(kLiveEvent);
  if (live == nullptr) live = seen.of(kOldObjectsEvent);
  const std::vector<Pile> piles = live == nullptr ? std::vector<Pile>() : pilesOf(seen, *live, jvm);
  const bool has_bytes = live != nullptr && live->track().unit == Unit::Bytes;

  std::optional<Growth> growth = growthAfterCollections(jvm, heap);
  const Pile* pile = nullptr;
  if (growth && live != nullptr)
    pile = likeliestPile(piles, jvm, (has_bytes ? growth->bytes() : live->total().value) / 5);
  for (std::size_t next = 0; !growth && has_bytes && next < piles.size(); ++next) {
    pile = &piles[next];
    growth = growthOfPile(*pile, jvm, heap, *proof);
  }
  if (!growth) return std::nullopt;

  Finding finding = describeLeak(*growth, heap);
  if (live != nullptr) finding.more = {.event = live->track().event, .view = "mine"};
  if (pile == nullptr) return finding;
  finding.place = pile->place;
  finding.evidence += fmt::format(" This line allocated {} of the surviving objects.",
                                  has_bytes ? "about " + formatValue(pile->tally.value, Unit::Bytes)
                                            : formatShare(pile->tally.value, live->total().value));
  finding.more = {.event = live->track().event, .focus = pile->place.method};
  return finding;
}

}  // namespace

void findHeapLeak(const RuleInput& seen, std::vector<Finding>& found) {
  addWorstOfJvms(seen, found, [&](const WholeJvm& jvm) { return leakOf(seen, jvm); });
}

}  // namespace jloupe::tool
