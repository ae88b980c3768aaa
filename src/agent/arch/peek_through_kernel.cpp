#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "agent/arch/peek.h"

namespace jloupe::agent::peek_detail {

bool copyThroughKernel(Address from, void* to, std::size_t size) {
  const iovec local{to, size};
  const iovec remote{reinterpret_cast<void*>(from), size};
  // The thread's own id: the process id stops naming any memory once the first thread has ended.
  const long copied = syscall(SYS_process_vm_readv, syscall(SYS_gettid), &local, 1, &remote, 1, 0);
  return copied == static_cast<long>(size);
}

// Apart from its callers, so that the soak can link faults in its place.
std::uint64_t throughKernel(Address address, std::size_t size) {
  std::uint64_t value = 0;
  return copyThroughKernel(address, &value, size) ? value : 0;
}

}  // namespace jloupe::agent::peek_detail
