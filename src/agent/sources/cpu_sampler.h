#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "agent/sources/event_counters.h"
#include "agent/sources/sample_handler.h"
#include "agent/sources/short_threads.h"
#include "agent/sources/thread_names.h"
#include "agent/sources/timer_rota.h"
#include "agent/store/warnings.h"
#include "common/options/agent_options.h"

namespace jloupe::agent {

struct ArmedThread {
  pid_t os_id;
  std::uint32_t slot;
  ThreadId id;
};

// Keeps a CPU clock and the perf events' counters on every chosen thread of the process. Any thread
// may call it, outside a signal handler. It never calls the JVM, so the JVM cannot be waiting for
// its lock at a safepoint.
class CpuSampler {
 public:
  // Starts on the threads that exist. Throws std::runtime_error if no signal is free, or an event
  // cannot be counted.
  CpuSampler(const AgentOptions& options, const VmLayout& vm, LibraryTable& libraries, Store& store,
             Warnings& warnings);
  ~CpuSampler() { stop(); }
  CpuSampler(const CpuSampler&) = delete;
  CpuSampler& operator=(const CpuSampler&) = delete;

  // No sample is added after this, and no clock is left. Threads can still be described.
  void stop();

  // On the thread itself. One that calls the first must call the second.
  void threadStarted();
  void threadEnding();

  // On the profiler's own thread, once. It settles on a clock, which may take a while.
  void profilerThreadStarted();

  // The life of any other thread of the profiler's.
  class OwnThreadScope {
   public:
    explicit OwnThreadScope(CpuSampler& sampler) : sampler_(sampler) { sampler.ownThreadStarted(); }
    ~OwnThreadScope() { sampler_.threadEnding(); }
    OwnThreadScope(const OwnThreadScope&) = delete;
    OwnThreadScope& operator=(const OwnThreadScope&) = delete;

   private:
    CpuSampler& sampler_;
  };

  // Finds the threads that did not announce themselves, and moves off a signal that a library took.
  void lookAround();

  // Before native code runs that may be foreign. It leaves a clock that could interrupt its calls.
  void lookAtNativeCode();

  void setJavaName(const ThreadDescription& description);
  // For the option `filter`. False if that Java thread has ended, or is yet to start.
  bool add(const ThreadDescription& description, bool is_added);
  ThreadDescription describe(ThreadId thread);

  // See Subject::withEndedThreads.
  void withEndedThreads(const std::function<bool()>& drain);

  // For the other sources. The list leaves out the profiler's threads.
  void listArmed(std::vector<ArmedThread>& threads);
  int signal() const { return signal_; }
  ThreadSlot* slotOfCaller();  // Null for a thread that is not known.
  ThreadSlot& slot(std::uint32_t index) const { return handler_.slot(index); }
  StackTaker& stacks() { return handler_.stacks(); }

  ClockChoice clock() const;
  const std::vector<CounterSetup>& eventSetups() const { return counters_.setups(); }

 private:
  struct Thread {
    std::uint32_t slot;
    bool announced;
    bool is_own = false;
    bool has_chosen_name = false;
    bool is_added = false;
    std::int64_t java_id = 0;
  };

  void ownThreadStarted();

  // These need the lock.
  Thread* track(pid_t id);
  void untrack(pid_t id);
  void arm(pid_t id, const Thread& thread);
  std::optional<Meter> openMeter(const ClockRequest& request, bool is_loan);
  std::optional<Meter> openPerfMeter(ClockChoice clock, const ClockRequest& request);
  void disarm(pid_t id, const Thread& thread);
  void closeMeters(pid_t id, const Thread& thread);
  void shareTimers();
  void rearmAll();
  void chooseByName(pid_t id, Thread& thread, std::string_view name);
  void choose(pid_t id, const Thread& thread);
  void chooseNativeThreads();
  void keepSignal();

  void findThreads();

  static inline std::atomic<std::uint64_t> last_serial{0};

  const std::uint64_t serial_ = ++last_serial;
  const AgentOptions options_;
  Warnings& warnings_;
  Store& store_;
  EventCounters counters_;
  SampleHandler handler_;

  mutable std::mutex mutex_;
  bool stopped_ = false;
  std::atomic<int> signal_;
  ClockChoice clock_;
  std::unordered_map<pid_t, Thread> threads_;
  // Java ids. Thread.start() returns before the new thread has said who it is.
  std::unordered_set<std::int64_t> added_before_start_;
  std::vector<std::uint32_t> free_slots_;
  ThreadNames names_;
  ShortThreads short_threads_;
  TimerRota rota_;
  std::optional<bool> has_spare_clock_;
  std::size_t perf_descriptors_ = 0;
  double phase_;
  int looks_ = 0;
};

}  // namespace jloupe::agent
