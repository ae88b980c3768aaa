#pragma once

#include "agent/store/sample_ring.h"
#include "agent/writer/constants.h"

// The events that name a class: allocations and waits for locks.

namespace jloupe::agent {

struct SampleConstants {
  ConstantId thread;
  ConstantId stack;
  ConstantId type;
};

void putObjectEvents(jfr::Encoder& events, jfr::Ticks time, const Sample& sample,
                     const SampleConstants& constants);

// How many objects of this size a sample of this weight stands for.
std::int64_t objectsBehind(std::int64_t weight, std::int64_t size, Nanos time);

}  // namespace jloupe::agent
