#include "common/proc/memory_meter.h"

#include <utility>

#include "common/jvm/vm_statistics.h"
#include "common/proc/proc_text.h"

namespace jloupe::proc {
namespace {

// pagemap has a word for each page, whose highest bit says that it is in memory.
MemoryUse::Bytes residentBytesIn(const Descriptor& pagemap, std::span<const Extent> extents) {
  const auto page_size = static_cast<std::uint64_t>(getpagesize());
  std::vector<std::uint64_t> words(8192);
  std::uint64_t resident = 0;
  for (const Extent& extent : extents) {
    for (std::uint64_t page = extent.begin / page_size; page < extent.end / page_size;) {
      const std::size_t count = std::min(words.size(), extent.end / page_size - page);
      const ssize_t size = pread(pagemap.get(), words.data(), count * sizeof(std::uint64_t),
                                 static_cast<off_t>(page * sizeof(std::uint64_t)));
      if (std::cmp_not_equal(size, count * sizeof(std::uint64_t))) return std::nullopt;
      for (const std::uint64_t word : std::span(words).first(count)) resident += word >> 63;
      page += count;
    }
  }
  return resident * page_size;
}

}  // namespace

MemoryMeter::MemoryMeter(std::string process, std::optional<Extent> heap)
    : process_(std::move(process)),
      heap_(heap),
      cgroups_(findCgroups("memory", process_, "/proc/self")) {}

// statm has the pages that are mapped, that are resident, and that are resident parts of files.
bool MemoryMeter::readResident(MemoryUse& use) const {
  const std::string statm = contentOf(process_, "statm");
  const std::vector<std::string_view> pages = partsOf(statm, ' ');
  if (pages.size() < 3 || amountAtStartOf(pages[1]) == 0) return false;
  const std::int64_t of_files = amountAtStartOf(pages[2]) * getpagesize();
  const std::int64_t repeated = std::min(repeated_heap_, of_files);
  use.resident = amountAtStartOf(pages[1]) * getpagesize() - repeated;
  use.mapped_files = of_files - repeated;
  return true;
}

std::optional<MemoryUse> MemoryMeter::readTotals(const PerfData& counters) const {
  MemoryUse use{.limit = memoryLimitOf(cgroups_),
                .metaspace = metaspaceIn(counters),
                .direct_buffers = directBuffersIn(counters)};
  return readResident(use) ? std::optional(use) : std::nullopt;
}

void MemoryMeter::countPages(const PerfData& counters, MemoryUse& use) {
  const Descriptor pagemap(open((process_ + "/pagemap").c_str(), O_RDONLY | O_CLOEXEC));
  const std::vector<Mapping> mappings = parseMappings(contentOf(process_, "maps"));
  if (!pagemap || mappings.empty()) return;
  const std::optional<Extent> heap =
      heap_ ? heap_ : findHeap(mappings, greatestHeapIn(counters).value_or(0));
  const JvmExtents parts = sortMappings(mappings, heap.value_or(Extent()));
  if (heap || parts.shared_heap_size > 0) use.heap = residentBytesIn(pagemap, parts.heap);
  use.code_cache = residentBytesIn(pagemap, parts.code);
  use.thread_stacks = residentBytesIn(pagemap, parts.stacks);
  if (parts.shared_heap_size > 0 && use.heap) {
    repeated_heap_ =
        std::max<std::int64_t>(*use.heap - static_cast<std::int64_t>(parts.shared_heap_size), 0);
    *use.heap -= repeated_heap_;
    readResident(use);
    use.mapped_files = std::max<std::int64_t>(use.mapped_files.value_or(0) - *use.heap, 0);
  }
}

}  // namespace jloupe::proc
