#pragma once

#include <memory>
#include <thread>

#include "agent/os/clocks.h"

namespace jloupe {

// Destroys the object on the calling thread, once its other owners have let go. They must make no
// new owners. If one holds on, as a thread that a debugger has suspended does, the object is never
// destroyed.
template <typename T>
void destroyAsLastOwner(std::shared_ptr<T> object, Nanos patience) {
  const Nanos deadline = monotonicNow() + patience;
  while (object.use_count() > 1 && monotonicNow() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the leak is the purpose.
  if (object.use_count() > 1) new std::shared_ptr<T>(std::move(object));
}

}  // namespace jloupe
