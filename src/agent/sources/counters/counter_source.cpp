#include "agent/sources/counters/counter_source.h"

#include "common/events/schema/usage_events.h"

namespace jloupe::agent {

void CounterSource::flush(const ChunkOutput& out, FlushPeriod period) {
  if (!counters_) return;
  std::vector<EventCount> counts = counters_->take();
  if (has_stopped_) counters_.reset();  // Gives back the descriptors.
  for (const auto& [name, count, problem] : counts) {
    schema::write(out.events, schema::EventCount{.start_time = period.start,
                                                 .duration = period.end - period.start,
                                                 .event = out.constants.symbol(name),
                                                 .count = count.value_or(schema::kNotAvailable),
                                                 .problem = out.constants.symbol(problem)});
  }

  const std::scoped_lock lock(mutex_);
  for (std::size_t index = 0; index < totals_.size(); ++index) {
    std::optional<std::int64_t>& count = counts[index].count;
    if (count) *count += totals_[index].count.value_or(0);
  }
  totals_ = std::move(counts);
}

std::vector<EventCount> CounterSource::totals() const {
  const std::scoped_lock lock(mutex_);
  return totals_;
}

}  // namespace jloupe::agent
