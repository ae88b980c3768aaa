#pragma once

#include <vector>

#include "agent/hotspot/layout.h"
#include "agent/os/clocks.h"

namespace jloupe::agent {

// Spares most looks at the threads of a large process that have long waited in the JVM. A look
// costs a system call and a read of the thread's name. Two words of the JVM's show at each round
// whether such a thread has left its wait. They miss only one that is back at the same depth of its
// stack, and its next look finds that: within a second, and within a quarter of the time that it
// had waited.
class LongWaits {
 public:
  explicit LongWaits(const ThreadLayout& layout) : layout_(layout) {}

  // After a look. `vm_thread` is 0 unless that is a Java thread that has not run since the last.
  void noteLook(std::uint32_t slot, Address vm_thread, Nanos now);

  // Before a round.
  void review(Nanos now, std::size_t thread_count);
  [[nodiscard]] bool goesOn(std::uint32_t slot) const {
    return slot < waits_.size() && waits_[slot].goes_on;
  }

 private:
  struct Wait {
    Address vm_thread = 0;
    Address last_java_sp = 0;
    Nanos since{};
    Nanos next_look{};
    bool goes_on = false;
  };

  const ThreadLayout& layout_;
  std::vector<Wait> waits_;  // By slot.
};

}  // namespace jloupe::agent
