#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

// Finds the parts of a JVM among the lines of /proc/PID/maps.

namespace jloupe::proc {

struct Extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  bool operator==(const Extent&) const = default;
};

struct Mapping : Extent {
  enum class Backing : std::uint8_t { Anonymous, HeapOfZgc, Other };

  bool is_accessible = false;
  bool is_executable = false;
  Backing backing = Backing::Other;
  std::uint64_t file_offset = 0;
};

std::vector<Mapping> parseMappings(std::string_view maps);

// Where a heap of that greatest size lies, for one who cannot ask the JVM. Nothing if in doubt.
std::optional<Extent> findHeap(std::span<const Mapping> mappings, std::uint64_t size);

// What may be in memory of each part.
struct JvmExtents {
  std::vector<Extent> heap;
  std::vector<Extent> code;
  std::vector<Extent> stacks;
  // ZGC's heap is a file in memory. This much of it is mapped, without generations three times.
  std::uint64_t shared_heap_size = 0;
};

JvmExtents sortMappings(std::span<const Mapping> mappings, Extent heap);

}  // namespace jloupe::proc
