#pragma once

#include <sys/types.h>

#include <optional>

#include "agent/arch/address.h"
#include "agent/os/clocks.h"

// What the kernel says of another thread of this process. Asking does not wake it.

namespace jloupe::agent {

struct TaskStatus {
  bool wants_cpu = true;

  // Of a thread that waits. A process that may not be dumped is not told these. The call is -1
  // if it waits outside one, as in a page fault.
  std::optional<long> system_call{};
  Address sp = 0;
  Address pc = 0;
};

TaskStatus statusOf(pid_t thread);

// How long the thread has waited for a CPU in all. Zero if the kernel does not keep that.
Nanos runQueueTimeOf(pid_t thread);

}  // namespace jloupe::agent
