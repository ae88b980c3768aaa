#include "agent/sources/perf/perf_source.h"

#include <algorithm>

#include "common/events/schema/sample_events.h"

namespace jloupe::agent {

std::optional<EventNames> PerfSource::eventsIn(const AgentOptions& options) {
  if (options.perf_events.empty()) return std::nullopt;
  EventNames names;
  for (const PerfEvent& event : options.perf_events) names.push_back(event.name);
  return names;
}

PerfSource::PerfSource(const SourceContext& context)
    : Source(context),
      counters_(context.options, context.warnings),
      meters_(context.events.size()),
      readings_(context.events.size()) {
  for (const std::string& event : context.events) streams_.push_back(addStream(event));
}

void PerfSource::prepare(const Arming& arming) {
  const std::span<EventMeter> meters = meters_.all(arming.slot);
  counters_.open({.thread = arming.thread,
                  .signal = arming.signal,
                  .interval = context().options.interval,
                  .phase = arming.is_announced ? arming.phase : 0,
                  .slot = arming.slot},
                 meters);
  for (const EventMeter& meter : meters) {
    if (meter.isOpen()) context().threads.router().routeDescriptor(meter.descriptor(), arming.slot);
  }
}

void PerfSource::startSignals(const Arming& arming) {
  EventCounters::start(meters_.all(arming.slot));
}

void PerfSource::release(pid_t /*thread*/, std::uint32_t slot) {
  counters_.close(meters_.all(slot));
}

void PerfSource::beginChunk(const ChunkOutput& out) {
  const AgentOptions& options = context().options;
  for (std::size_t index = 0; index < options.perf_events.size(); ++index) {
    const auto& [kind, sees_kernel, precision] = counters_.setups()[index];
    const PerfEvent& event = options.perf_events[index];
    // A fault is counted at its own instruction.
    constexpr int kNoSkid = 2;
    const bool is_fault = kind.type == PerfEventKind::Type::Software && !kind.is_time;
    const ClockChoice clock = sees_kernel ? ClockChoice::Perf : ClockChoice::PerfUser;
    schema::write(out.events, schema::PerfEvent{.start_time = out.now(),
                                                .index = index,
                                                .event = event.name,
                                                .clock = nameOf(clock),
                                                .is_time = kind.is_time,
                                                .period = event.period(options.interval),
                                                .precision = is_fault ? kNoSkid : precision});
  }
}

void PerfSource::putSample(const ChunkOutput& out, const Sample& sample,
                           const SampleConstants& ids) {
  const auto index = std::ranges::find(streams_, sample.event) - streams_.begin();
  schema::write(out.events, schema::PerfSample{.start_time = ids.time,
                                               .thread = ids.thread,
                                               .stack = ids.stack,
                                               .index = index,
                                               .weight = sample.weight,
                                               .address = sample.pc,
                                               .code = ids.code});
}

}  // namespace jloupe::agent
