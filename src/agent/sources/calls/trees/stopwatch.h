#pragma once

#include <cstdint>

#include "agent/os/clocks.h"
#include "agent/sources/calls/trees/tree_layout.h"

// Gives the time between two probes to the node that was current. A thread cannot leave its CPU and
// return within a few microseconds, so only after a longer time is its CPU clock read. What that
// clock did not count was waiting, of whatever kind.

namespace jloupe::agent::stopwatch {

// Once, before all else. It takes a few milliseconds.
void prepare();

// The processor's time stamp counter where that is steady, else nanoseconds.
std::int64_t now();
double nanosPerTick();

// These are for the tree's own thread.
void start(CallTree& tree);
void charge(CallTree& tree, CallNode& node);
void skip(CallTree& tree);  // The time since the last charge was the profiler's own.
void unmount(CallTree& tree, CallNode& node);
void mount(CallTree& tree, CallNode& node);

struct OpenTime {
  std::int64_t ticks = 0;
  std::int64_t waiting_ticks = 0;
};

// What the current node would get at that moment. For any thread.
OpenTime openTime(const CallTree& tree, std::int64_t moment);

}  // namespace jloupe::agent::stopwatch
