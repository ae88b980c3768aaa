#include "tool/analysis/code/code_index.h"

#include <algorithm>
#include <bit>

namespace jloupe::tool {
namespace {

std::uint64_t addressOfEntry(const CodeLogEntry* entry) {
  return entry->code.address;
}

// A log's times are cut to milliseconds, and two clocks never quite agree.
Duration doubtAbout(const CodeLogEntry& entry) {
  return std::chrono::milliseconds(entry.is_timed_at_printing ? 50 : 3);
}

// `holders` are in the order in which they were made, and each has a time.
CodeIndex::Answer chooseByTime(std::span<const CodeLogEntry* const> holders, Duration time) {
  // Before that, the address held code that the log does not have.
  constexpr std::chrono::seconds kLongestWaitToPrint(1);
  const auto madeAfter = [](const CodeLogEntry* entry) { return entry->made_after.value(); };
  const Duration first = madeAfter(holders.front()) - kLongestWaitToPrint;
  if (time < first) return {.to = first};
  const auto next = std::ranges::upper_bound(holders.subspan(1), time, {}, madeAfter);
  const CodeLogEntry* entry = *std::prev(next);
  const Duration from = entry == holders.front() ? first : madeAfter(entry);
  if (next == holders.end()) return {.entry = entry, .from = from};
  const Duration doubtful = std::max(from, madeAfter(*next) - doubtAbout(**next));
  if (time < doubtful) return {.entry = entry, .from = from, .to = doubtful};
  return {.is_ambiguous = true, .from = doubtful, .to = madeAfter(*next)};
}

}  // namespace

CodeIndex::CodeIndex(const CodeLog& log)
    : is_perf_map_(log.is_perf_map), by_size_(std::bit_width(kLargestCode) + 1) {
  for (const CodeLogEntry& entry : log.entries) {
    by_size_.at(std::bit_width(entry.code.size)).push_back(&entry);
  }
  for (auto& entries : by_size_) std::ranges::sort(entries, {}, addressOfEntry);
}

std::vector<const CodeLogEntry*> CodeIndex::holdersOf(std::uint64_t address) const {
  std::vector<const CodeLogEntry*> holders;
  for (std::size_t width = 0; width < by_size_.size(); ++width) {
    const auto& entries = by_size_[width];
    const std::uint64_t lowest = address - std::min(address, std::uint64_t{1} << width);
    for (auto entry = std::ranges::lower_bound(entries, lowest, {}, addressOfEntry);
         entry != entries.end() && (*entry)->code.address <= address; ++entry) {
      if (address - (*entry)->code.address < (*entry)->code.size) holders.push_back(*entry);
    }
  }
  return holders;
}

CodeIndex::Answer CodeIndex::find(std::uint64_t address, std::optional<Duration> time) const {
  std::vector<const CodeLogEntry*> holders = holdersOf(address);
  if (holders.empty()) return {};
  // A stub is never freed, but may be part of a larger one. A map may repeat itself.
  const CodeLogEntry& first = *holders.front();
  if (std::ranges::all_of(holders, [&](const CodeLogEntry* entry) {
        if (entry->code.kind != CodeKind::Compiled) return first.code.kind != CodeKind::Compiled;
        return is_perf_map_ && entry->code.name == first.code.name &&
               entry->inlined == first.inlined;
      })) {
    return {.entry = &first};
  }
  const auto isTimed = [](const CodeLogEntry* entry) { return entry->made_after.has_value(); };
  if (!time || !std::ranges::all_of(holders, isTimed)) {
    return holders.size() == 1 ? Answer{.entry = &first} : Answer{.is_ambiguous = true};
  }
  std::ranges::sort(holders, {}, [](auto* entry) { return std::pair(entry->made_after, entry); });
  return chooseByTime(holders, *time);
}

}  // namespace jloupe::tool
