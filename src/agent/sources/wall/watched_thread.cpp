#include "agent/sources/wall/watched_thread.h"

#include <algorithm>
#include <utility>

#include "agent/sources/wall/wait_state.h"

namespace jloupe::agent {

Address WatchedThread::sample(Nanos now, int ticks) {
  sampled_at_ = now;
  const Nanos cpu_time = cpuTimeOf(thread_.os_id);
  if (cpu_time != cpu_time_ || (!is_signalled_ && frames_.empty())) {
    sampleMoved(cpu_time, ticks);
    return 0;
  }
  repeat(now, ticks);
  return hasSampleOfWait() && slot().is_java ? slot().vm_thread.load() : 0;
}

bool WatchedThread::repeatWait(Nanos now, int ticks) {
  // The next request may wait in the same place.
  if (!hasSampleOfWait() || span_ != SpanId::None) return false;
  sampled_at_ = now;
  repeat(now, ticks);
  return true;
}

void WatchedThread::sampleMoved(Nanos cpu_time, int ticks) {
  constexpr int kMostTries = 4;
  pushBatch();
  frames_.clear();
  is_signalled_ = false;

  const bool was_busy =
      cpu_time_ != Nanos(0) && cpu_time - cpu_time_ >= ticks * setting_->interval * 3 / 4;
  cpu_time_ = cpu_time;
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (tries > 0) cpu_time_ = cpuTimeOf(thread_.os_id);
    if (cpu_time_ == Nanos(0)) return;  // It has ended.
    account_.read(cpu_time_);
    const Address vm_thread = vmThread();
    const bool was_outside_java = isOutsideJava(vm_thread);
    if (const TaskStatus status = statusOf(thread_.os_id); !status.wants_cpu) {
      if (sampleWaiting(status, ticks)) return;
      continue;
    }
    // One that was in Java at two looks is not just passing from one blocking call to the next.
    if (isJvmsOwn(vm_thread) || vm_thread == 0 ||
        (!was_outside_java && !isOutsideJava(vm_thread))) {
      return signal(shareWantingCpu(ticks));
    }
    if (sampleAtAnchor(vm_thread, ticks)) return;
    if (was_busy) return signal(shareWantingCpu(ticks));
  }
  sampleWantingCpu(nullptr, ticks);
}

// The thread has not run since its last sample.
void WatchedThread::repeat(Nanos now, int ticks) {
  if (is_signalled_ || batch_.state == ThreadState::Runnable) account_.stillWantsCpu(ticks);
  if (is_signalled_) return signal({.runnable = ticks});
  if (batch_.weight == 0) batch_.time = now;
  batch_.weight += ticks * setting_->interval.count();
}

bool WatchedThread::sampleWaiting(const TaskStatus& status, int ticks) {
  const Address vm_thread = vmThread();
  StackTaker::Stack stack(setting_->stacks, id(), vm_thread);
  if (status.pc != 0) {
    stack.walkFromSystemCall(status.pc, status.sp);
  } else if (slot().is_java) {  // The JVM's own threads have other data in the anchor's place.
    stack.walkFromAnchor();
  }
  const bool in_native = vm_thread != 0 && slot().is_java &&
                         setting_->layout.stateOf(vm_thread) == VmThreadState::InNative;
  span_ = setting_->stacks.markSpanOf(slot(), vm_thread);
  arch::orderReads();
  if (cpuTimeOf(thread_.os_id) != cpu_time_) return false;
  const int waiting_ticks = account_.waits(ticks);
  keep(nullptr, ThreadState::Running, account_.takeUnseenRunning());
  keep(stack.frames().empty() ? nullptr : &stack,
       whyWaiting(stack.lease().records(), stack.frames(), status.system_call, in_native),
       waiting_ticks);
  return true;
}

// The Java frames of a thread hold still while it runs native code. Two equal walks show that it
// did.
bool WatchedThread::sampleAtAnchor(Address vm_thread, int ticks) {
  StackTaker::Stack first(setting_->stacks, id(), vm_thread);
  StackTaker::Stack second(setting_->stacks, id(), vm_thread);
  span_ = setting_->stacks.markSpanOf(slot(), vm_thread);
  for (StackTaker::Stack* stack : {&first, &second}) {
    if (!isOutsideJava(vm_thread)) return false;
    stack->walkFromAnchor();
  }
  if (!isOutsideJava(vm_thread) || first.frames().empty() ||
      !std::ranges::equal(first.frames(), second.frames()) ||
      span_ != setting_->stacks.markSpanOf(slot(), vm_thread)) {
    return false;
  }
  sampleWantingCpu(&second, ticks);
  return true;
}

// `runnable` comes last, as it is the state that repeats while the thread does not run.
void WatchedThread::sampleWantingCpu(const StackTaker::Stack* stack, int ticks) {
  const auto [running, runnable] = shareWantingCpu(ticks);
  keep(stack, ThreadState::Running, running);
  keep(stack, ThreadState::Runnable, runnable);
}

StateAccount::Ticks WatchedThread::shareWantingCpu(int ticks) {
  return account_.wantsCpu(ticks, [&] { return runQueueTimeOf(thread_.os_id); });
}

void WatchedThread::keep(const StackTaker::Stack* stack, ThreadState state, int ticks) {
  // A running sample may share its look with one of another state, and needs a time of its own.
  batch_ = {.time = sampled_at_ - Nanos(state == ThreadState::Running ? 1 : 0),
            .weight = ticks * setting_->interval.count(),
            .thread = id(),
            .event = setting_->event,
            .state = state,
            .span = stack == nullptr ? SpanId::None : span_};
  frames_.clear();
  if (stack == nullptr) {
    frames_ = {Frame::nativeGap()};
    return pushBatch();
  }
  const bool is_kept = ticks == 0 ? !stack->lease().records().isFull() : stack->add(batch_);
  if (is_kept) frames_.assign(stack->frames().begin(), stack->frames().end());
  batch_.weight = 0;
}

void WatchedThread::signal(StateAccount::Ticks ticks) {
  constexpr Nanos kLongestSilence = std::chrono::seconds(1);
  if (!std::exchange(is_signalled_, true) &&
      owed().running.load() * setting_->interval > kLongestSilence) {
    const auto [running, runnable] = owed().take();
    setting_->stacks.store().countLoss(LossCause::NoAnswer, setting_->event,
                                       {.samples = static_cast<std::uint64_t>(running + runnable)});
  }
  if (ticks.running + ticks.runnable == 0) return;
  owed().running += ticks.running;
  owed().runnable += ticks.runnable;
  if (request_ && request_->isYetToSignal()) return;
  request_.reset();
  request_ = sender_->send(thread_.os_id, thread_.slot, is_jvms_own_ && !slot().is_java);
}

void WatchedThread::closeRequestIfDone(Nanos last_round) {
  if (!request_) return;
  if (sampled_at_ != last_round || owed().running + owed().runnable == 0) request_.reset();
}

void WatchedThread::pushBatch() {
  takeBatch([&](const Sample& sample, std::span<const Frame> frames) {
    Store::Lease(setting_->stacks.store()).add(sample, frames);
  });
}

void WatchedThread::takeBatch(const SampleSink& take) {
  if (batch_.weight > 0) take(batch_, frames_);
  batch_.weight = 0;
}

// A thread that has left the JVM may still have the address of its freed object.
Address WatchedThread::vmThread() const {
  const ThreadLayout& layout = setting_->layout;
  const Address vm_thread = slot().vm_thread;
  return layout.os_thread_id.of(layout.os_thread.of(vm_thread)) == thread_.os_id ? vm_thread : 0;
}

bool WatchedThread::isOutsideJava(Address vm_thread) const {
  if (vm_thread == 0) return true;
  arch::orderReads();  // The answer vouches for a walk before it or after it.
  const VmThreadState state = setting_->layout.stateOf(vm_thread);
  arch::orderReads();
  return state != VmThreadState::InJava && state != VmThreadState::InVm;
}

// The collector and the compilers call nothing that a signal would harm.
bool WatchedThread::isJvmsOwn(Address vm_thread) {
  if (slot().is_java) return false;
  is_jvms_own_ = is_jvms_own_ || vm_thread != 0 || findVmThread(kernelNameOf(thread_.os_id));
  return is_jvms_own_;
}

}  // namespace jloupe::agent
