#include "agent/os/pages.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace jloupe::agent {

Pages::Pages(std::size_t size)
    : data_(static_cast<std::byte*>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))),
      size_(size) {
  if (data_ == MAP_FAILED) throw std::bad_alloc();
  madvise(data_, size_, MADV_NOHUGEPAGE);  // One write would otherwise cost 2 MB.
}

Pages::~Pages() {
  munmap(data_, size_);
}

void Pages::clear() {
  // The kernel refuses in a process that has locked its memory.
  if (madvise(data_, size_, MADV_DONTNEED) != 0) std::memset(data_, 0, size_);
}

}  // namespace jloupe::agent
