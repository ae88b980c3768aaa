#pragma once

#include "agent/sources/perf/event_meter.h"
#include "agent/sources/source.h"
#include "agent/threads/thread_clock.h"
#include "common/perf/counter.h"

namespace jloupe::agent {

// The perf events, such as `cycles`: a counter of each on every chosen thread. What runs in the
// signal handler is in perf_signal.cpp.
class PerfSource final : public Source, private ThreadListener {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options);
  static void check(const AgentOptions& options, const Jvm& jvm);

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
  EventMeter openMeter(const ClockRequest& request, std::size_t event);
  void sampleEvent(const Interruption& at, std::size_t index, EventMeter::Reading reading);

  // Each event has a setup, and on each thread a meter and a reading, in the order of the options.
  const std::vector<CounterSetup> setups_;
  PerThread<EventMeter> meters_;
  PerThread<EventMeter::Reading> readings_;
  std::vector<EventId> streams_;
  std::size_t descriptors_ = 0;  // The registry's lock guards it.
};

}  // namespace jloupe::agent
