#pragma once

#include <cstddef>

namespace jloupe::agent {

// All processes of a user share one limit on queued signals, `ulimit -i`. Each timer holds one of
// them for life, and each signal that waits for its thread does so meanwhile. With none left, a JVM
// cannot close a channel on which a thread is blocked.
//
// Returns how many a holder of `held` may hold: one in `one_in` of those that others leave free.
std::size_t shareOfQueuedSignals(std::size_t held, std::size_t one_in);

}  // namespace jloupe::agent
