#include "agent/sources/wall/watched_thread.h"

#include <algorithm>
#include <utility>

#include "agent/sources/wall/wait_state.h"
#include "agent/threads/foreign_code.h"

namespace jloupe::agent {

void WatchedThread::sample(Nanos now, int ticks) {
  constexpr int kMostTries = 4;
  sampled_at_ = now;
  const Nanos cpu_time = cpuTimeOf(thread_.os_id);
  if (cpu_time == cpu_time_ && (is_signalled_ || !frames_.empty())) return repeat(now, ticks);
  pushBatch();
  frames_.clear();
  is_signalled_ = false;

  const Nanos weight = ticks * setting_->interval;
  const bool was_busy = cpu_time_ != Nanos(0) && cpu_time - cpu_time_ >= weight * 3 / 4;
  cpu_time_ = cpu_time;
  Sample sample{.time = now, .weight = weight.count(), .thread = id(), .event = setting_->event};
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (tries > 0) cpu_time_ = cpuTimeOf(thread_.os_id);
    if (cpu_time_ == Nanos(0)) return;  // It has ended.
    const Address vm_thread = vmThread();
    const bool was_outside_java = isOutsideJava(vm_thread);
    if (const TaskStatus status = statusOf(thread_.os_id); !status.wants_cpu) {
      if (sampleWaiting(status, sample)) return;
      continue;
    }
    if (sample.state == ThreadState::Unknown) sample.state = chargeRunQueue(weight);
    // One that was in Java at two looks is not just passing from one blocking call to the next.
    if (isJvmsOwn(vm_thread) || (!was_outside_java && !isOutsideJava(vm_thread))) {
      return signal(sample.state, ticks);
    }
    if (sampleAtAnchor(vm_thread, sample)) return;
    if (was_busy) return signal(sample.state, ticks);
    if (vm_thread == 0) break;
  }
  if (sample.state == ThreadState::Unknown) sample.state = ThreadState::Running;
  sampleWithoutStack(sample, Frame::nativeGap());
}

// The thread has not run since its last sample.
void WatchedThread::repeat(Nanos now, int ticks) {
  const Nanos weight = ticks * setting_->interval;
  if (is_signalled_ || batch_.state <= ThreadState::Runnable) run_queue_credit_ -= weight;
  if (is_signalled_) return signal(ThreadState::Runnable, ticks);
  if (batch_.state == ThreadState::Running) batch_.state = ThreadState::Runnable;
  if (batch_.weight == 0) batch_.time = now;
  batch_.weight += weight.count();
}

bool WatchedThread::sampleWaiting(const TaskStatus& status, Sample sample) {
  const Address vm_thread = vmThread();
  StackTaker::Stack stack(setting_->stacks, id(), vm_thread);
  status.pc != 0 ? stack.walkFromSystemCall(status.pc, status.sp) : stack.walkFromAnchor();
  const bool in_native = vm_thread != 0 && slot().is_java &&
                         setting_->layout.stateOf(vm_thread) == VmThreadState::InNative;
  if (cpuTimeOf(thread_.os_id) != cpu_time_) return false;
  sample.state = whyWaiting(stack.lease().records(), stack.frames(), status.system_call, in_native);
  stack.frames().empty() ? sampleWithoutStack(sample, Frame::nativeGap()) : keep(stack, sample);
  return true;
}

// The Java frames of a thread hold still while it runs native code. Two equal walks show that it
// did.
bool WatchedThread::sampleAtAnchor(Address vm_thread, const Sample& sample) {
  StackTaker::Stack first(setting_->stacks, id(), vm_thread);
  StackTaker::Stack second(setting_->stacks, id(), vm_thread);
  for (StackTaker::Stack* stack : {&first, &second}) {
    if (!isOutsideJava(vm_thread)) return false;
    stack->walkFromAnchor();
  }
  if (!isOutsideJava(vm_thread) || first.frames().empty() ||
      !std::ranges::equal(first.frames(), second.frames())) {
    return false;
  }
  keep(second, sample);
  return true;
}

void WatchedThread::keep(const StackTaker::Stack& stack, const Sample& sample) {
  if (stack.add(sample)) frames_.assign(stack.frames().begin(), stack.frames().end());
  batch_ = sample;
  batch_.weight = 0;
}

void WatchedThread::sampleWithoutStack(const Sample& sample, Frame instead) {
  frames_ = {instead};
  batch_ = sample;
  pushBatch();
}

void WatchedThread::signal(ThreadState state, int ticks) {
  constexpr Nanos kLongestSilence = std::chrono::seconds(1);
  if (!std::exchange(is_signalled_, true) &&
      owed().running.load() * setting_->interval > kLongestSilence) {
    const auto [running, runnable] = owed().take();
    setting_->stacks.store().countLoss(LossCause::NoAnswer, setting_->event,
                                       {.samples = static_cast<std::uint64_t>(running + runnable)});
  }
  (state == ThreadState::Running ? owed().running : owed().runnable) += ticks;
  if (request_ && request_->isYetToSignal()) return;
  using enum StackRequest::Delivery;
  const bool is_safe = (is_jvms_own_ && !slot().is_java) || !foreign_code::isPresent();
  request_.reset();
  request_ = StackRequest::send(*quota_, thread_, setting_->threads.signal(),
                                is_safe ? AtOnce : AtNextTick);
}

void WatchedThread::closeRequestIfDone(Nanos last_round) {
  if (!request_) return;
  if (sampled_at_ != last_round || owed().running + owed().runnable == 0) request_.reset();
}

// Looking at a thread may be what took its CPU. So the kernel's account of its waiting decides how
// many of its samples are of that.
ThreadState WatchedThread::chargeRunQueue(Nanos weight) {
  const Nanos total = runQueueTimeOf(thread_.os_id);
  run_queue_credit_ += total - std::exchange(run_queue_time_, total).value_or(total);
  if (run_queue_credit_ < weight / 2) return ThreadState::Running;
  run_queue_credit_ = std::min(run_queue_credit_ - weight, 4 * weight);
  return ThreadState::Runnable;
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
  const VmThreadState state = setting_->layout.stateOf(vm_thread);
  return state != VmThreadState::InJava && state != VmThreadState::InVm;
}

// The collector and the compilers call nothing that a signal would harm.
bool WatchedThread::isJvmsOwn(Address vm_thread) {
  if (slot().is_java) return false;
  is_jvms_own_ = is_jvms_own_ || vm_thread != 0 || findVmThread(kernelNameOf(thread_.os_id));
  return is_jvms_own_;
}

}  // namespace jloupe::agent
