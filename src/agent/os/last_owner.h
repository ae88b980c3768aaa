#pragma once

#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "agent/os/clocks.h"

namespace jloupe::agent {

// Destroys the object on the calling thread, once its other owners have let go. They must make no
// new owners. If one holds on, as a thread that a debugger has suspended does, the object is never
// destroyed.
template <typename T>
void destroyAsLastOwner(std::shared_ptr<T> object, Nanos patience) {
  const Nanos deadline = monotonicNow() + patience;
  while (object.use_count() > 1 && monotonicNow() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  if (object.use_count() == 1) return;
  static std::mutex mutex;
  static auto* const kKeptForGood = new std::vector<std::shared_ptr<T>>();
  const std::scoped_lock lock(mutex);
  kKeptForGood->push_back(std::move(object));
}

}  // namespace jloupe::agent
