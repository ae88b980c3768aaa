#pragma once

#include <vector>

#include "agent/os/threads.h"
#include "agent/sources/capture/stack_request.h"
#include "agent/sources/capture/stack_taker.h"
#include "agent/sources/wall/state_account.h"

namespace jloupe::agent {

// The intervals for which a thread that computes is yet to sample itself. Signal-safe.
struct OwedTicks {
  std::atomic<int> running;   // On a CPU.
  std::atomic<int> runnable;  // Waiting for one.

  // Returns `running` and `runnable`, and sets them to 0.
  std::pair<int, int> take() { return {running.exchange(0), runnable.exchange(0)}; }
};

// Takes one thread's wall-clock samples from outside. A signal would end some blocking calls early,
// so only a thread that is computing gets one. For one that stands still, samples add up in a
// batch.
class WatchedThread {
 public:
  struct Setting {
    const ThreadLayout& layout;
    ThreadRegistry& threads;
    StackTaker& stacks;
    PerThread<OwedTicks>& owed;
    Nanos interval;
    EventId event;
  };

  WatchedThread(const Setting& setting, StackRequest::Sender& sender, const ArmedThread& thread)
      : setting_(&setting), sender_(&sender), thread_(thread), account_(setting.interval) {}

  [[nodiscard]] ThreadId id() const { return thread_.id; }

  // The sample stands for `ticks` intervals. Returns HotSpot's object for a Java thread that has
  // waited since its last sample, and else 0.
  Address sample(Nanos now, int ticks);
  // Takes it that such a thread still waits. False if there is no sample to repeat.
  bool repeatWait(Nanos now, int ticks);

  // Before each round. A thread that was not sampled in the round at `last_round` has ended.
  void closeRequestIfDone(Nanos last_round);
  void closeRequest() { request_.reset(); }

  // Pushing or taking the open batch ends it. It may be taken only while its generation is the
  // current one.
  void pushBatch();
  void takeBatch(const SampleSink& take);
  void forgetStack() { frames_.clear(); }

 private:
  [[nodiscard]] ThreadSlot& slot() const { return setting_->threads.slots()[thread_.slot]; }
  [[nodiscard]] OwedTicks& owed() const { return setting_->owed[thread_.slot]; }
  [[nodiscard]] Address vmThread() const;
  [[nodiscard]] bool isOutsideJava(Address vm_thread) const;
  [[nodiscard]] bool hasSampleOfWait() const {
    return !frames_.empty() && batch_.state != ThreadState::Running &&
           batch_.state != ThreadState::Runnable;
  }
  bool isJvmsOwn(Address vm_thread);

  void sampleMoved(Nanos cpu_time, int ticks);
  void repeat(Nanos now, int ticks);
  // sampleWaiting() and sampleAtAnchor() return false if the thread moved meanwhile.
  bool sampleWaiting(const TaskStatus& status, int ticks);
  bool sampleAtAnchor(Address vm_thread, int ticks);
  void sampleWantingCpu(const StackTaker::Stack* stack, int ticks);
  // With no stack, the sample has a gap for its frames.
  void keep(const StackTaker::Stack* stack, ThreadState state, int ticks);
  void signal(StateAccount::Ticks ticks);
  StateAccount::Ticks shareWantingCpu(int ticks);

  const Setting* setting_;
  StackRequest::Sender* sender_;
  ArmedThread thread_;
  StateAccount account_;
  Nanos sampled_at_{};
  std::unique_ptr<StackRequest> request_;
  Nanos cpu_time_{};
  SpanId span_ = SpanId::None;  // At the last walk.
  bool is_signalled_ = false;
  bool is_jvms_own_ = false;
  std::vector<Frame> frames_;  // Of the last sample, if it can be repeated.
  Sample batch_{};             // With no weight while none is open.
};

}  // namespace jloupe::agent
