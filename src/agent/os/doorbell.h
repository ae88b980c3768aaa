#pragma once

#include <atomic>

#include "agent/os/clocks.h"

namespace jloupe::agent {

// Wakes one sleeping thread, also from a signal handler. It holds no descriptor.
class Doorbell {
 public:
  void ring();

  // Returns when the bell has rung since the last return, or after `timeout`.
  void wait(Nanos timeout);

 private:
  std::atomic<int> rung_{0};
};

}  // namespace jloupe::agent
