#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "agent/os/doorbell.h"
#include "agent/os/own_thread.h"
#include "agent/sources/wall/watched_thread.h"

namespace jloupe::agent {

// The thread that samples all others by elapsed time.
class WallSampler {
 public:
  // Starts the thread. Throws std::runtime_error.
  explicit WallSampler(const WatchedThread::Setting& setting);
  ~WallSampler() { stop(); }
  WallSampler(const WallSampler&) = delete;
  WallSampler& operator=(const WallSampler&) = delete;

  void stop();

  // For the writer. See SourceEncoder::takeHeldSamples.
  void takeBatches(const SampleSink& take);
  void switchGeneration(const std::function<void()>& end_generation, const SampleSink& take);

 private:
  void run();
  void sampleAll(int ticks);
  void closeRequestsThatAreDone(Nanos now);

  const WatchedThread::Setting setting_;
  std::mutex mutex_;
  StackRequest::Quota quota_;
  Nanos next_review_{};
  Nanos last_round_{};
  std::vector<ArmedThread> armed_;
  std::vector<std::optional<WatchedThread>> watched_;  // By slot.
  std::atomic<bool> is_stopping_{false};
  Doorbell doorbell_;
  OwnThread thread_;
};

}  // namespace jloupe::agent
