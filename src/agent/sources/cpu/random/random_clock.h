#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "agent/os/doorbell.h"
#include "agent/os/own_thread.h"
#include "agent/sources/capture/stack_request.h"
#include "agent/sources/cpu/random/catch_up.h"
#include "agent/sources/cpu/random/running_threads.h"
#include "agent/sources/cpu/random/signal_skid.h"

namespace jloupe::agent {

// The clock `random`, which needs no privilege. Its thread looks at a random moment of each
// interval, and signals the threads that are running then. The kernel's own CPU timers expire only
// at its tick, and so see periodic work always at the same point.
class RandomClock {
 public:
  // All references must outlive it.
  RandomClock(const AgentOptions& options, const ThreadLayout& layout, ThreadRegistry& threads,
              LibraryTable& libraries);
  ~RandomClock() { stop(); }
  RandomClock(const RandomClock&) = delete;
  RandomClock& operator=(const RandomClock&) = delete;

  [[nodiscard]] bool start();  // False if the system refuses another thread.
  void stop();

  // Under the registry's lock. `cpu_time` is the thread's.
  void watch(const Arming& arming, Nanos cpu_time, bool skips_sample);
  // Returns the intervals for which the thread got no signal, since too many were queued.
  std::int64_t unwatch(std::uint32_t slot);

  // In the signal handler: the intervals that a sample taken now stands for.
  std::int64_t takeOwed(const Interruption& at);

  // Since the last call: the intervals of short bursts of Java threads whose samples may be at the
  // wrong place, because this clock's thread had to wait for a CPU.
  std::int64_t takeLateIntervals() { return late_intervals_.exchange(0); }

 private:
  struct OpenRequest {
    OwedSamples::Ticket ticket;
    Nanos sent_at;
    std::unique_ptr<StackRequest> request;
  };

  void run();
  bool admitNewThreads();
  void look(Nanos now, bool is_late);
  void sample(const WatchList::Choice& choice, bool is_late);
  void catchUp(ClockedThread& thread);
  void ask(const ClockedThread& thread);
  void closeRequestsThatAreDone(Nanos now);

  const Nanos interval_;
  const bool was_asked_for_;  // Then the user has accepted the risks that
                              // docs/reference/sampling.md names.
  ThreadRegistry& threads_;
  OwedSamples owed_;
  PerThread<std::atomic<bool>> was_refused_;
  PerThread<SignalSkid> skids_;
  std::atomic<std::int64_t> late_intervals_{0};

  std::mutex new_threads_mutex_;
  std::vector<ClockedThread> new_threads_;
  bool awaits_threads_ = false;

  // For the clock's own thread alone.
  pid_t own_id_ = 0;
  std::uint64_t looks_ = 0;
  WatchList list_;
  RunningThreads running_;
  StackRequest::Sender sender_;
  std::vector<OpenRequest> requests_;
  CatchUp catch_up_{interval_, owed_, sender_};

  std::atomic<bool> is_stopping_{false};
  Doorbell doorbell_;
  OwnThread thread_;
};

}  // namespace jloupe::agent
