#include "tool/analysis/findings/jvm/heap_course.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <span>

namespace jloupe::tool {
namespace {

constexpr double kNearlyFull = 0.8;
// Serial and Parallel keep a third of the heap for young objects, and collect all of it as soon as
// the rest is full.
constexpr double kNearlyFullOldGeneration = 0.6;
// G1 spreads the freeing of what it has marked over so many collections.
constexpr std::size_t kCollectionsToFree = 8;
// A concurrent collection also leaves whatever the program allocated meanwhile, which varies.
constexpr std::size_t kConcurrentResultsToAgree = 3;

// For recordings that do not state the maximum. The last -Xmx counts.
std::optional<std::uint64_t> maximumAmong(std::string_view arguments) {
  const std::size_t flag = arguments.rfind("-Xmx");
  if (flag == std::string_view::npos) return std::nullopt;
  const char* end = arguments.data() + arguments.size();
  std::uint32_t number = 0;
  const char* unit = std::from_chars(arguments.data() + flag + 4, end, number).ptr;
  const std::size_t place = unit == end ? 0 : std::string_view("  kKmMgG").find(*unit);
  if (number == 0 || place == std::string_view::npos) return std::nullopt;
  return std::uint64_t{number} << (place / 2 * 10);
}

// Release 0.1.0 has only the heap's use at the end of each second.
std::vector<Collection> resultsAmongReadings(const Usage& usage) {
  std::vector<Collection> results;
  for (const VmReading& reading : usage.vm) {
    const auto pause = std::ranges::lower_bound(usage.pauses, reading.start, {}, &GcPause::start);
    if (reading.heap_used && pause != usage.pauses.end() && pause->start < reading.end)
      results.push_back({.start = reading.end, .heap_used = reading.heap_used});
  }
  return results;
}

// Other recorders read the heap at a pause, which under these collectors comes before the freeing.
bool hasMisleadingReadings(const Recording& recording) {
  const auto hasFlag = [&](std::string_view flag) {
    return recording.jvm && recording.jvm->arguments.find(flag) != std::string::npos;
  };
  const auto isOfUnknownKind = [](const Collection& each) {
    return each.kind == CollectionKind::Unknown;
  };
  return (hasFlag("-XX:+UseZGC") || hasFlag("-XX:+UseShenandoahGC")) &&
         std::ranges::all_of(recording.usage.collections, isOfUnknownKind);
}

}  // namespace

bool wasAskedFor(const Collection& collection) {
  return collection.cause == CollectionCause::Program || collection.cause == CollectionCause::Tool;
}

HeapCourse::HeapCourse(const WholeJvm& jvm) {
  for (const Recording* recording : jvm.recordings) {
    const Usage& usage = recording->usage;
    if (usage.heap_max) maximum_ = usage.heap_max;
    if (!maximum_ && recording->jvm) maximum_ = maximumAmong(recording->jvm->arguments);
    const auto isSelected = [&](const Collection& each) { return jvm.holds(each.start); };
    std::ranges::copy_if(usage.collections, std::back_inserter(collections_), isSelected);
    if (hasMisleadingReadings(*recording)) continue;
    std::ranges::copy_if(
        usage.collections.empty() ? resultsAmongReadings(usage) : usage.collections,
        std::back_inserter(results_),
        [&](const Collection& each) { return each.heap_used && isSelected(each); });
  }
  std::ranges::stable_sort(collections_, {}, &Collection::end);
  std::ranges::stable_sort(results_, {}, &Collection::end);
  for (std::size_t index = 0; index < results_.size(); ++index) {
    if (const auto examination = examinationAt(index)) examinations_.push_back(*examination);
  }
}

std::optional<HeapCourse::Examination> HeapCourse::examinationAt(std::size_t index) const {
  const Collection& result = results_[index];
  const bool is_full = result.kind == CollectionKind::Full;
  const bool is_whole = is_full || result.kind == CollectionKind::Concurrent ||
                        (result.kind == CollectionKind::Marking && wasAskedFor(result));
  if (result.kind == CollectionKind::Young ||
      (!is_whole && results_.size() - index <= kCollectionsToFree)) {
    return std::nullopt;
  }
  const std::uint64_t held = lowestAmong(index, is_full ? 1 : 1 + kCollectionsToFree);
  const double fill = shareOf(held, maximum_.value_or(0));
  const bool is_sure = is_full || results_.size() - index >= kConcurrentResultsToAgree;
  const bool was_forced_by_need = is_full && result.cause == CollectionCause::Need;
  return Examination{
      .held = {.time = result.end(), .bytes = held},
      .is_proof = result.kind != CollectionKind::Unknown,
      .is_nearly_full =
          is_sure && fill >= (was_forced_by_need ? kNearlyFullOldGeneration : kNearlyFull)};
}

std::size_t HeapCourse::resultAt(Instant time) const {
  const auto later = std::ranges::upper_bound(results_, time, {}, &Collection::end);
  return std::max<std::ptrdiff_t>(later - results_.begin() - 1, 0);
}

std::uint64_t HeapCourse::lowestAmong(std::size_t first, std::size_t count) const {
  const auto some = std::span(results_).subspan(first, std::min(count, results_.size() - first));
  return std::ranges::min(some, {}, &Collection::heap_used).heap_used.value_or(0);
}

// The first examination also speaks for the time before it, unless the heap was emptier then.
std::optional<std::uint64_t> HeapCourse::heldInFullHeapAt(Instant time) const {
  if (examinations_.empty()) return std::nullopt;
  auto found = std::ranges::upper_bound(examinations_, time, {},
                                        [](const Examination& each) { return each.held.time; });
  if (found != examinations_.begin()) --found;
  const double fill = shareOf(lowestAmong(resultAt(time), 1), maximum_.value_or(0));
  if (!found->is_nearly_full || fill < kNearlyFullOldGeneration) return std::nullopt;
  return found->held.bytes;
}

std::optional<HeapCourse::Level> HeapCourse::lastProof() const {
  const auto last = std::find_if(examinations_.rbegin(), examinations_.rend(),
                                 [](const Examination& each) { return each.is_proof; });
  return last == examinations_.rend() ? std::nullopt : std::optional(last->held);
}

// Only a pause that has just emptied the young generation gives a figure that can stand alone.
std::size_t HeapCourse::lastWithFloor() const {
  const Collection& last = results_.back();
  const bool is_exact = wasAskedFor(last) ||
                        (last.length > Duration() &&
                         (last.kind == CollectionKind::Young || last.kind == CollectionKind::Full));
  return results_.size() - std::min(is_exact ? 1 : kConcurrentResultsToAgree, results_.size());
}

std::uint64_t HeapCourse::floorFrom(Instant time) const {
  return lowestAmong(std::min(resultAt(time), lastWithFloor()), results_.size());
}

}  // namespace jloupe::tool
