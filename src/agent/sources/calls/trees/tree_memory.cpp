#include "agent/sources/calls/trees/tree_memory.h"

#include <sys/mman.h>

#include <bit>
#include <cstring>
#include <mutex>
#include <new>

#include "agent/arch/machine.h"

namespace jloupe::agent {
namespace {

constexpr std::size_t kAllOffsets = std::size_t{1} << 32;
constexpr std::size_t kPartSize = std::size_t{1} << 20;  // The header has the first.

void makeWritable(Address from, std::size_t size) {
  if (mprotect(reinterpret_cast<void*>(from), size, PROT_READ | PROT_WRITE) != 0) {
    throw std::bad_alloc();
  }
}

// What can only be read costs no memory, even where the kernel does not overcommit.
void* mapReadOnly(void* place, std::size_t size) {
  const int flags =
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (place == nullptr ? 0 : MAP_FIXED);
  void* start = mmap(place, size, PROT_READ, flags, -1, 0);
  if (start != MAP_FAILED) madvise(start, size, MADV_NOHUGEPAGE);
  return start;
}

Address reserveAllOffsets() {
  constexpr std::size_t kSize = kAllOffsets + (std::size_t{64} << 20);  // And a table at the last.
  void* start = mapReadOnly(nullptr, kSize);
  if (start == MAP_FAILED) throw std::bad_alloc();
  makeWritable(addressOf(start), kPartSize);
  return addressOf(start);
}

// Where the next recording's part begins.
struct {
  std::mutex mutex;
  std::size_t next = kPartSize;
  TreeOffset laps = 0;
} parts;

}  // namespace

TreeMemory::TreeMemory(std::size_t size) {
  auto& [mutex, next, laps] = parts;
  const std::scoped_lock lock(mutex);
  if (first_address == 0) first_address = reserveAllOffsets();
  size = (size / kPartSize + 1) * kPartSize;
  if (next + size > kAllOffsets) {
    next = kPartSize;
    ++laps;
  }
  makeWritable(first_address + next, size);
  begin_ = used_until_ = next;
  end_ = next += size;
  lap_ = laps % 63 + 1;
  if (laps > 0) clear();
}

// Writable pages count against `ulimit -d` and the kernel's commit limit. A late probe may still
// write to those that were handed out, which after the first lap can be any.
TreeMemory::~TreeMemory() {
  clear();
  const std::scoped_lock lock(parts.mutex);
  if (parts.laps > 0 || parts.next != end_) return;
  parts.next = (used_until_ + arch::pageSize() - 1) / arch::pageSize() * arch::pageSize();
  if (parts.next < end_) mapReadOnly(&at<std::byte>(parts.next), end_ - parts.next);
}

// The kernel refuses in a process that has locked its memory.
void TreeMemory::clear() const {
  void* start = &at<std::byte>(begin_);
  if (madvise(start, end_ - begin_, MADV_DONTNEED) != 0) std::memset(start, 0, end_ - begin_);
}

TreeOffset TreeMemory::allocate(std::size_t size) {
  TreeOffset& first_free = free_by_log2_.at(std::countr_zero(size));
  if (const TreeOffset block = first_free; block != 0) {
    first_free = at<TreeOffset>(block);
    std::memset(&at<std::byte>(block), 0, size);
    return block;
  }
  if (used_until_ + size > end_) return 0;
  used_until_ += size;
  return used_until_ - size;
}

void TreeMemory::release(TreeOffset block, std::size_t size) {
  TreeOffset& first_free = free_by_log2_.at(std::countr_zero(size));
  at<TreeOffset>(block) = first_free;
  first_free = block;
}

}  // namespace jloupe::agent
