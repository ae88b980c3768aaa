#pragma once

#include <optional>

#include "agent/sources/source.h"
#include "agent/sources/wall/wall_sampler.h"

namespace jloupe::agent {

// The event `wall`. Its thread walks the threads that wait. One that computes is asked by a signal
// to walk itself, which is in wall_signal.cpp.
class WallSource final : public Source, private ThreadListener {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options) {
    return chosenOf(options, {kWallEvent});
  }

  explicit WallSource(const SourceContext& context)
      : Source(context),
        interval_(context.options.settingOf(kWallEvent)),
        event_(addStream(kWallEvent)) {}

  ThreadListener* threadListener() override { return this; }
  void writerStarted() override;
  void stop() override;

  void putSample(const ChunkOutput& out, const Sample& sample, const SampleConstants& ids) override;
  // The samples of a thread that stands still come as one.
  [[nodiscard]] std::uint64_t samplesIn(const Sample& sample) const override {
    return Nanos(sample.weight) / interval_;
  }
  void takeHeldSamples(const SampleSink& take) override;
  void switchGeneration(const std::function<void()>& end_generation,
                        const SampleSink& take) override;

 private:
  void prepare(const Arming& arming) override { owed_[arming.slot].take(); }
  void onSignal(const Interruption& at) override;

  const Nanos interval_;
  const EventId event_;
  PerThread<OwedTicks> owed_;
  std::optional<WallSampler> sampler_;
};

}  // namespace jloupe::agent
