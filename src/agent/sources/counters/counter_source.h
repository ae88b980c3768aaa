#pragma once

#include <mutex>
#include <optional>

#include "agent/sources/counters/event_totals.h"
#include "agent/sources/source.h"

namespace jloupe::agent {

// The event `counters`: totals for the whole process at each flush, and no samples.
class CounterSource final : public Source {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options) {
    return chosenOf(options, {kCountersEvent});
  }

  explicit CounterSource(const SourceContext& context)
      : Source(context), counters_(context.options) {}

  void stop() override { has_stopped_ = true; }
  [[nodiscard]] std::vector<EventCount> totals() const override;

  void beginChunk(const ChunkOutput& /*out*/) override {}
  void flush(const ChunkOutput& out, FlushPeriod period) override;

 private:
  std::optional<EventTotals> counters_;
  std::atomic<bool> has_stopped_{false};
  mutable std::mutex mutex_;
  std::vector<EventCount> totals_;
};

}  // namespace jloupe::agent
