// The half of Store that runs on the writer thread.

#include <thread>

#include "agent/store/store.h"

namespace jloupe::agent {

Generation& Store::beginGeneration() {
  releasePrevious();
  Generation& old = *current_.exchange(&previous());
  while (old.users.load() != 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
  return old;
}

void Store::releasePrevious() {
  previous().records.clear();
  previous().samples.clear();
  previous().serial = ++Generation::last_serial;
}

Loss Store::takeLoss(LossCause cause, EventId event) {
  LossCounter& counter = lossOf(cause, event);
  const std::uint64_t samples = counter.samples.exchange(0);
  return {.samples = samples, .weight = samples == 0 ? 0 : counter.weight.exchange(0)};
}

}  // namespace jloupe::agent
