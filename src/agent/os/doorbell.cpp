#include "agent/os/doorbell.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jloupe::agent {

void Doorbell::ring() {
  if (rung_.exchange(1) == 0) syscall(SYS_futex, &rung_, FUTEX_WAKE_PRIVATE, 1);
}

void Doorbell::wait(Nanos timeout) {
  const timespec limit = toTimespec(timeout);
  syscall(SYS_futex, &rung_, FUTEX_WAIT_PRIVATE, 0, &limit);
  rung_.exchange(0);
}

}  // namespace jloupe::agent
