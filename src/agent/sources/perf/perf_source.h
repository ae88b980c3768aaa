#pragma once

#include "agent/sources/perf/event_counters.h"
#include "agent/sources/source.h"

namespace jloupe::agent {

// The perf events, such as `cycles`: a counter of each on every chosen thread. What runs in the
// signal handler is in perf_signal.cpp.
class PerfSource final : public Source, private ThreadListener {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options);
  static void check(const AgentOptions& options, const Jvm& /*jvm*/) { chooseEventSetups(options); }

  explicit PerfSource(const SourceContext& context);

  ThreadListener* threadListener() override { return this; }
  void beginChunk(const ChunkOutput& out) override;
  void putSample(const ChunkOutput& out, const Sample& sample, const SampleConstants& ids) override;

 private:
  void prepare(const Arming& arming) override;
  void startSignals(const Arming& arming) override;
  void release(pid_t thread, std::uint32_t slot) override;
  void beforeSignal(const Interruption& at) override;
  void onSignal(const Interruption& at) override;
  void sampleEvent(const Interruption& at, std::size_t index, EventMeter::Reading reading);

  EventCounters counters_;
  // A thread has one meter and one reading for each event, in the order of the options.
  PerThread<EventMeter> meters_;
  PerThread<EventMeter::Reading> readings_;
  std::vector<EventId> streams_;
};

}  // namespace jloupe::agent
