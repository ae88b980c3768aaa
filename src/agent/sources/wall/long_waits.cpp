#include "agent/sources/wall/long_waits.h"

#include <algorithm>

namespace jloupe::agent {

void LongWaits::noteLook(std::uint32_t slot, Address vm_thread, Nanos now) {
  if (slot >= waits_.size()) waits_.resize(slot + 1);
  Wait& wait = waits_[slot];
  if (vm_thread == 0 || layout_.stateOf(vm_thread) != VmThreadState::Blocked) {
    wait = {};
    return;
  }
  if (wait.vm_thread != vm_thread) wait = {.vm_thread = vm_thread, .since = now};
  wait.last_java_sp = layout_.last_java_sp.of(vm_thread);
  wait.next_look = now + std::min<Nanos>((now - wait.since) / 4, std::chrono::seconds(1));
}

// The loop does nothing else, so that its waits for memory overlap.
void LongWaits::review(Nanos now, std::size_t thread_count) {
  constexpr std::size_t kFewThreads = 64;
  for (Wait& wait : waits_) {
    wait.goes_on = thread_count > kFewThreads && now < wait.next_look &&
                   layout_.last_java_sp.of(wait.vm_thread) == wait.last_java_sp &&
                   layout_.stateOf(wait.vm_thread) == VmThreadState::Blocked;
  }
}

}  // namespace jloupe::agent
