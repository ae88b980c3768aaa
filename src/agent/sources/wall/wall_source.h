#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "agent/os/doorbell.h"
#include "agent/os/own_thread.h"
#include "agent/sources/source.h"
#include "agent/sources/wall/long_waits.h"
#include "agent/sources/wall/watched_thread.h"

namespace jloupe::agent {

// The event `wall`. Its thread walks the threads that wait. One that computes is asked by a signal
// to walk itself, which is in wall_signal.cpp.
class WallSource final : public Source, private ThreadListener {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options) {
    return chosenOf(options, {kWallEvent});
  }

  explicit WallSource(const SourceContext& context);
  ~WallSource() override { stop(); }
  WallSource(const WallSource&) = delete;
  WallSource& operator=(const WallSource&) = delete;

  ThreadListener* threadListener() override { return this; }
  void writerStarted() override;
  void stop() override;

  void putSample(const ChunkOutput& out, const Sample& sample,
                 const SampleConstants& ids) override {
    putWallSample(out, sample, ids, setting_.interval);
  }
  static void putWallSample(const ChunkOutput& out, const Sample& sample,
                            const SampleConstants& ids, Nanos interval);
  // The samples of a thread that stands still come as one.
  [[nodiscard]] std::uint64_t samplesIn(const Sample& sample) const override {
    return Nanos(sample.weight) / setting_.interval;
  }
  void takeHeldSamples(const SampleSink& take) override;
  void switchGeneration(const std::function<void()>& end_generation,
                        const SampleSink& take) override;

 private:
  void prepare(const Arming& arming) override { owed_[arming.slot].take(); }
  void onSignal(const Interruption& at) override;
  void run();
  void sampleAll(int ticks);
  void closeRequestsThatAreDone(Nanos now);

  PerThread<OwedTicks> owed_;
  const WatchedThread::Setting setting_;
  std::mutex mutex_;
  StackRequest::Sender sender_;
  Nanos last_round_{};
  std::vector<ArmedThread> armed_;
  LongWaits long_waits_{setting_.layout};
  std::vector<std::optional<WatchedThread>> watched_;  // By slot.
  std::atomic<bool> is_stopping_{false};
  Doorbell doorbell_;
  OwnThread thread_;
};

}  // namespace jloupe::agent
