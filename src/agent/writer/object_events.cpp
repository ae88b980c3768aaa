#include "agent/writer/object_events.h"

#include <limits>

#include "agent/sources/rate_limit.h"

namespace jloupe::agent {

// Rounded by chance, so that the sum for large objects is right.
std::int64_t objectsBehind(std::int64_t weight, std::int64_t size, Nanos time) {
  const double exact = static_cast<double>(weight) / static_cast<double>(std::max(size, 1L));
  return static_cast<std::int64_t>(exact + RateLimit::chanceAt(-time));
}

void putObjectEvents(jfr::Encoder& events, jfr::Ticks time, const Sample& sample,
                     const SampleConstants& constants) {
  constexpr std::int64_t kNotAvailable = std::numeric_limits<std::int64_t>::min();
  constexpr Address kNoAddress = 0;
  const auto [thread, stack, type] = constants;
  if (sample.event == EventId::Allocation) {
    events.putEvent(jfr::TypeId::ObjectAllocationSample, time, thread, stack, type, sample.weight);
    return events.putEvent(jfr::TypeId::Estimate, time, thread, sample.weight,
                           objectsBehind(sample.weight, sample.actual, time));
  }
  if (sample.event == EventId::Monitor) {
    events.putEvent(jfr::TypeId::JavaMonitorEnter, time, sample.actual, thread, stack, type,
                    ConstantId::None, kNoAddress);
  } else {
    events.putEvent(jfr::TypeId::ThreadPark, time, sample.actual, thread, stack, type,
                    kNotAvailable, kNotAvailable, kNoAddress);
  }
  if (sample.weight != sample.actual) {
    events.putEvent(jfr::TypeId::Estimate, time, thread, sample.weight, 0);
  }
}

}  // namespace jloupe::agent
