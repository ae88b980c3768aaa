#include "common/proc/memory_map.h"

#include "common/proc/proc_text.h"

namespace jloupe::proc {
namespace {

using enum Mapping::Backing;

// From Linux 5.17 on, a program may name its anonymous memory.
Mapping::Backing backingOf(std::string_view name) {
  if (name.empty() || name.starts_with("[anon:")) return Anonymous;
  return name.starts_with("/memfd:java_heap") ? HeapOfZgc : Other;
}

// glibc gives a stack one guard page, and HotSpot four. The unused end of an arena of malloc's may
// look the same, but the next arena is aligned to its size.
bool isStackAbove(const Mapping& guard, const Mapping& stack) {
  constexpr std::uint64_t kArenaSize = 64 << 20;
  const auto page = static_cast<std::uint64_t>(getpagesize());
  return guard.backing == Anonymous && !guard.is_accessible && guard.size() <= 5 * page &&
         guard.end == stack.begin && stack.begin % kArenaSize != 0;
}

// Before Linux 6.7, a stack's line also takes in any anonymous memory right above it.
void cutOversizedStacks(std::vector<Extent>& stacks) {
  constexpr std::uint64_t kLargestUsualStack = 8 << 20;
  if (stacks.empty()) return;
  const auto median = stacks.begin() + std::ssize(stacks) / 2;
  std::ranges::nth_element(stacks, median, {}, &Extent::size);
  const std::uint64_t usual = median->size();
  for (Extent& stack : stacks) {
    if (stack.size() > std::max(usual, kLargestUsualStack)) stack.end = stack.begin + usual;
  }
}

std::uint64_t mappedSizeOfHeapFile(std::span<const Mapping> mappings) {
  std::vector<Extent> ranges;
  for (const Mapping& each : mappings) {
    if (each.backing == HeapOfZgc)
      ranges.push_back({each.file_offset, each.file_offset + each.size()});
  }
  std::ranges::sort(ranges, {}, &Extent::begin);
  std::uint64_t size = 0;
  std::uint64_t reached = 0;
  for (const Extent& range : ranges) {
    const std::uint64_t end = std::max(range.end, reached);
    size += end - std::max(range.begin, reached);
    reached = end;
  }
  return size;
}

}  // namespace

// A line is "BEGIN-END rwxp OFFSET DEVICE INODE   NAME".
std::vector<Mapping> parseMappings(std::string_view maps) {
  std::vector<Mapping> mappings;
  for (const std::string_view line : partsOf(maps, '\n')) {
    const std::size_t dash = line.find('-');
    const std::size_t rights = line.find(' ') + 1;
    if (dash >= rights || line.size() < rights + 5) continue;
    Mapping& mapping = mappings.emplace_back();
    std::from_chars(line.data(), line.data() + dash, mapping.begin, 16);
    std::from_chars(line.data() + dash + 1, line.data() + rights, mapping.end, 16);
    mapping.is_accessible = line[rights] == 'r';
    mapping.is_executable = line[rights + 2] == 'x';
    std::from_chars(line.data() + rights + 5, line.data() + line.size(), mapping.file_offset, 16);
    mapping.backing = backingOf(line.substr(std::min(line.find_first_of("/["), line.size())));
  }
  return mappings;
}

// HotSpot ends a heap with compressed references at a whole gigabyte, far below the libraries. The
// space for classes lies there too, at a random place. Any other heap must be the only run of
// mappings that fits exactly.
std::optional<Extent> findHeap(std::span<const Mapping> mappings, std::uint64_t size) {
  constexpr std::uint64_t kGigabyte = 1 << 30;
  constexpr std::uint64_t kEndOfLowHeaps = 32 * kGigabyte;
  std::vector<std::uint64_t> run_ends(mappings.size());
  for (std::size_t i = mappings.size(); i-- > 0;) {
    const bool goes_on = i + 1 < mappings.size() && mappings[i + 1].begin == mappings[i].end;
    run_ends[i] = goes_on ? run_ends[i + 1] : mappings[i].end;
  }
  std::vector<Extent> low;
  std::vector<Extent> high;
  for (std::size_t i = 0; i < mappings.size() && size > 0; ++i) {
    const Extent heap{mappings[i].begin, mappings[i].begin + size};
    if (mappings[i].backing != Anonymous || !mappings[i].is_accessible || run_ends[i] < heap.end)
      continue;
    if (heap.end <= kEndOfLowHeaps) {
      const bool starts_run = i == 0 || mappings[i - 1].end != heap.begin;
      if (starts_run && heap.end % kGigabyte == 0) low.push_back(heap);
    } else if (heap.begin >= 2 * kEndOfLowHeaps &&
               std::ranges::binary_search(mappings, heap.end, {}, &Extent::end)) {
      high.push_back(heap);
    }
  }
  const std::vector<Extent>& fits = low.empty() ? high : low;
  return fits.size() == 1 ? std::optional(fits.front()) : std::nullopt;
}

JvmExtents sortMappings(std::span<const Mapping> mappings, Extent heap) {
  JvmExtents parts;
  parts.shared_heap_size = mappedSizeOfHeapFile(mappings);
  if (parts.shared_heap_size > 0) heap = {};
  for (std::size_t i = 0; i < mappings.size(); ++i) {
    const Mapping& mapping = mappings[i];
    if (mapping.backing == HeapOfZgc) parts.heap.push_back(mapping);
    if (mapping.backing != Anonymous || !mapping.is_accessible) continue;
    if (mapping.begin < heap.end && heap.begin < mapping.end) {
      parts.heap.push_back({std::max(mapping.begin, heap.begin), std::min(mapping.end, heap.end)});
    } else if (i > 0 && isStackAbove(mappings[i - 1], mapping)) {
      parts.stacks.push_back(mapping);
    } else if (mapping.is_executable) {
      parts.code.push_back(mapping);
    }
  }
  cutOversizedStacks(parts.stacks);
  return parts;
}

}  // namespace jloupe::proc
