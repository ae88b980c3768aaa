#include "agent/writer/object_events.h"

#include "agent/sources/rate_limit.h"
#include "common/events/schema/object_events.h"
#include "common/events/schema/sample_events.h"

namespace jloupe::agent {

// Rounded by chance, so that the sum for large objects is right.
std::int64_t objectsBehind(std::int64_t weight, std::int64_t size, Nanos time) {
  const double exact = static_cast<double>(weight) / static_cast<double>(std::max(size, 1L));
  return static_cast<std::int64_t>(exact + RateLimit::chanceAt(-time));
}

void putObjectEvents(jfr::Encoder& events, jfr::Ticks time, const Sample& sample,
                     const SampleConstants& constants) {
  const auto [thread, stack, type] = constants;
  if (sample.event == EventId::Allocation) {
    schema::write(events, schema::ObjectAllocationSample{.start_time = time,
                                                         .thread = thread,
                                                         .stack = stack,
                                                         .object_class = type,
                                                         .weight = sample.weight});
    return schema::write(
        events, schema::Estimate{.start_time = time,
                                 .thread = thread,
                                 .weight = sample.weight,
                                 .objects = objectsBehind(sample.weight, sample.actual, time)});
  }
  if (sample.event == EventId::Monitor) {
    schema::write(events, schema::JavaMonitorEnter{.start_time = time,
                                                   .duration = Nanos(sample.actual),
                                                   .thread = thread,
                                                   .stack = stack,
                                                   .lock_class = type});
  } else {
    schema::write(events, schema::ThreadPark{.start_time = time,
                                             .duration = Nanos(sample.actual),
                                             .thread = thread,
                                             .stack = stack,
                                             .lock_class = type,
                                             .timeout = schema::kNotAvailable,
                                             .until = schema::kNotAvailable});
  }
  if (sample.weight != sample.actual) {
    schema::write(events,
                  schema::Estimate{.start_time = time, .thread = thread, .weight = sample.weight});
  }
}

}  // namespace jloupe::agent
