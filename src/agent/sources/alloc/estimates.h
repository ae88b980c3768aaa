#pragma once

#include <cmath>

#include "agent/sources/capture/rate_limit.h"
#include "agent/writer/constant_pool.h"
#include "common/events/schema/sample_events.h"

// What one sampled object stands for.

namespace jloupe::agent {

// The JVM samples bytes at random, so an object's chance grows with its size, and levels off at 1.
inline std::int64_t bytesBehind(std::int64_t size, std::int64_t interval) {
  const double part = static_cast<double>(size) / static_cast<double>(interval);
  return std::llround(static_cast<double>(size) / -std::expm1(-part));
}

// The number of objects is rounded by chance, so that the sum for large objects is right.
inline schema::Estimate estimateOf(jfr::Ticks time, ConstantId thread, std::int64_t bytes,
                                   std::int64_t size) {
  const double objects = static_cast<double>(bytes) / static_cast<double>(std::max(size, 1L));
  return {.start_time = time,
          .thread = thread,
          .weight = bytes,
          .objects = static_cast<std::int64_t>(objects + RateLimit::chanceAt(-time))};
}

}  // namespace jloupe::agent
