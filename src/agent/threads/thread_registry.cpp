#include "agent/threads/thread_registry.h"

#include <algorithm>
#include <numbers>
#include <stdexcept>
#include <thread>

#include "agent/hotspot/vm_thread.h"
#include "agent/os/signals.h"
#include "agent/os/threads.h"
#include "agent/threads/sampling_signal.h"

namespace jloupe::agent {
namespace {

template <typename Condition>
void waitWhile(Condition condition) {
  while (condition()) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

// False if the slot was not armed.
bool keepHandlerOut(ThreadSlot& slot) {
  if (slot.owner.exchange(0) == 0) return false;
  waitWhile([&] { return slot.in_handler.load(); });
  return true;
}

// Steps of the golden ratio cover the range evenly after any number of them.
double nextPhase(double phase) {
  const double sum = phase + std::numbers::phi - 1;
  return sum < 1 ? sum : sum - 1;
}

}  // namespace

ThreadRegistry::ThreadRegistry(const AgentOptions& options, const ThreadLayout& layout,
                               Warnings& warnings)
    : wanted_signal_(options.signal),
      layout_(layout),
      warnings_(warnings),
      filter_(options),
      names_(layout),
      phase_(static_cast<double>(monotonicNow().count() / 1000 % 1000) / 1000) {
  new_threads_.is_chosen = filter_.admits({});
  names_.addGroup(new_threads_, "(new native threads)");
}

void ThreadRegistry::start() {
  if (!router_.listeners().empty()) {
    signal_ = claimSamplingSignal(wanted_signal_, SignalRouter::handleSignal);
    if (signal_ == 0) {
      throw std::runtime_error(
          "the signal for sampling is taken by another library. Name a free one with signal=N.");
    }
  }
  router_.activate();
  try {
    findThreads();
  } catch (...) {
    stop();
    throw;
  }
}

void ThreadRegistry::stop() {
  const std::scoped_lock lock(mutex_);
  disarmForGood();
}

void ThreadRegistry::tryToStop() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) disarmForGood();
}

void ThreadRegistry::disarmForGood() {
  if (std::exchange(has_stopped_, true)) return;
  SignalRouter::deactivate();
  waitWhile(SignalRouter::isBusy);
  for (const auto& [id, thread] : threads_) disarm(id, thread);
}

void ThreadRegistry::threadStarted() {
  const pid_t id = currentThreadId();
  const std::scoped_lock lock(mutex_);
  Thread* thread = has_stopped_ ? nullptr : track(id);
  if (thread == nullptr) return;
  slots_[thread->slot].vm_thread = currentVmThread();
  if (std::exchange(thread->is_announced, true) || signal_ == 0) return;
  setSignalBlocked(signal_, false);
  disarm(id, *thread);  // If it was found before, that may have been an ended thread with this id.
  arm(id, *thread);
}

void ThreadRegistry::ownThreadStarted() {
  threadStarted();
  const std::scoped_lock lock(mutex_);
  if (const auto self = threads_.find(currentThreadId()); self != threads_.end()) {
    slots_[self->second.slot].is_own = true;
    names_.markAsProfiler(slots_[self->second.slot]);
  }
}

void ThreadRegistry::threadEnding() {
  const std::scoped_lock lock(mutex_);
  const auto self = threads_.find(currentThreadId());
  if (has_stopped_ || self == threads_.end()) return;
  if (disarm(self->first, self->second)) {
    for (ThreadListener* listener : router_.listeners()) listener->threadEnded(self->second.slot);
  }
  untrack(self->first);
}

void ThreadRegistry::ownThreadEnding() {
  threadEnding();
  if (own_end_listener_) own_end_listener_();
}

void ThreadRegistry::scanThreads() {
  // An equal count hides a thread that took another's place, so list them now and then anyway:
  // each second, or as seldom as keeps it at that cost for 200 threads.
  const std::size_t count = countThreads();
  const std::size_t list_every = std::max<std::size_t>(10, count / 20);
  {
    const std::scoped_lock lock(mutex_);
    if (has_stopped_) return;
    keepSignal();
    applyRenames();
    chooseNativeThreads();
    if (++scans_ % list_every != 0 && count == threads_.size()) return;
  }
  findThreads();
}

void ThreadRegistry::findThreads() {
  const std::vector<pid_t> ids = listThreads();
  std::vector<pid_t> ended;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, thread] : threads_) {
      if (!thread.is_announced && !std::ranges::binary_search(ids, id)) ended.push_back(id);
    }
    for (const pid_t id : ended) untrack(id);
  }
  for (const pid_t id : ids) {
    const std::scoped_lock lock(mutex_);  // For each thread, so that one that starts need not wait.
    // The clock is readable only for a live thread of this process.
    if (has_stopped_ || threads_.contains(id) || cpuTimeOf(id) == Nanos(0)) continue;
    if (const Thread* thread = track(id)) {
      names_.markAsFound(slots_[thread->slot]);
      arm(id, *thread);
    }
  }
}

void ThreadRegistry::keepSignal() {
  if (signal_ == 0 || isStillHandledBy(signal_, SignalRouter::handleSignal)) return;
  const int taken = signal_.exchange(claimSamplingSignal(0, SignalRouter::handleSignal));
  rearmAll();
  if (signal_ != 0) setSignalBlocked(signal_, false);
  warnings_.add(
      "signal-taken",
      "a library took signal " + std::to_string(taken) + " from the profiler. " +
          (signal_ == 0 ? "No other is free, so sampling ends."
                        : "Sampling goes on with signal " + std::to_string(signal_) + "."));
}

ThreadRegistry::Thread* ThreadRegistry::track(pid_t id) {
  if (const auto known = threads_.find(id); known != threads_.end()) return &known->second;
  if (threads_.size() == kMaxThreads) return nullptr;
  Thread thread{.slot = static_cast<std::uint32_t>(threads_.size())};
  if (!free_slots_.empty()) {
    thread.slot = free_slots_.back();
    free_slots_.pop_back();
  }
  ThreadSlot& slot = slots_[thread.slot];
  slot.vm_thread = 0;
  slot.is_java = false;
  slot.has_had_signal = false;
  slot.is_chosen = filter_.admits(thread.marks);
  names_.add(id, slot);
  slots_.assign(thread.slot, id);
  return &threads_.emplace(id, thread).first->second;
}

void ThreadRegistry::untrack(pid_t id) {
  const auto found = threads_.find(id);
  if (found == threads_.end()) return;
  ThreadSlot& slot = slots_[found->second.slot];
  stopFollowingName(slot);
  disarm(id, found->second);
  slot.os_id = 0;
  names_.remove(slot);
  free_slots_.push_back(found->second.slot);
  threads_.erase(found);
}

Arming ThreadRegistry::nextArming(pid_t id, const Thread& thread) {
  phase_ = nextPhase(phase_);
  return {.thread = id,
          .slot = thread.slot,
          .signal = signal_,
          .phase = phase_,
          .is_announced = thread.is_announced};
}

void ThreadRegistry::arm(pid_t id, const Thread& thread) {
  if (signal_ == 0 || !slots_[thread.slot].is_chosen) return;
  const Arming arming = nextArming(id, thread);
  for (ThreadListener* listener : router_.listeners()) listener->prepare(arming);
  slots_[thread.slot].owner = id;
  for (ThreadListener* listener : router_.listeners()) listener->startSignals(arming);
}

bool ThreadRegistry::disarm(pid_t id, const Thread& thread) {
  if (!keepHandlerOut(slots_[thread.slot])) return false;
  for (ThreadListener* listener : router_.listeners()) listener->release(id, thread.slot);
  return true;
}

void ThreadRegistry::whileLocked(const std::function<void()>& action) {
  const std::scoped_lock lock(mutex_);
  if (!has_stopped_) action();
}

void ThreadRegistry::rearmAll() {
  for (const auto& [id, thread] : threads_) {
    disarm(id, thread);
    arm(id, thread);
  }
}

void ThreadRegistry::chooseByName(pid_t id, Thread& thread, std::string_view name) {
  thread.marks.has_chosen_name = filter_.isChosenName(name);
  choose(id, thread);
}

bool ThreadRegistry::add(const ThreadDescription& description, bool is_added) {
  const std::scoped_lock lock(mutex_);
  const auto found = threads_.find(description.os_id);
  if (found == threads_.end() || found->second.marks.java_id != description.java_id) {
    filter_.addBeforeStart(description.java_id, is_added);
    return false;
  }
  found->second.marks.is_added = is_added;
  choose(found->first, found->second);
  return true;
}

void ThreadRegistry::choose(pid_t id, const Thread& thread) {
  const bool is_chosen = filter_.admits(thread.marks);
  if (has_stopped_ || slots_[thread.slot].is_chosen.exchange(is_chosen) == is_chosen) return;
  if (is_chosen) {
    arm(id, thread);
  } else {
    disarm(id, thread);
  }
}

// Nothing tells when a native thread gets its name, so each scan asks.
void ThreadRegistry::chooseNativeThreads() {
  if (!filter_.goesByName()) return;
  for (auto& [id, thread] : threads_) {
    const ThreadSlot& slot = slots_[thread.slot];
    if (!slot.is_java) chooseByName(id, thread, names_.nativeNameOf(id, slot));
  }
}

ThreadSlot* ThreadRegistry::chosenCaller(const ThreadDescription* virtual_thread) {
  ThreadSlot* slot = slots_.find(currentThreadId());
  if (slot == nullptr) return nullptr;
  const bool goes_by_own_name = virtual_thread != nullptr && filter_.goesByName();
  const bool is_chosen = goes_by_own_name ? filter_.isChosenName(virtual_thread->name)
                                          : slot->is_chosen && followOwnName(*slot);
  return is_chosen ? slot : nullptr;
}

ThreadSlot* ThreadRegistry::chosenNativeCaller() {
  ThreadSlot* slot = slots_.find(currentThreadId());
  if (slot == nullptr) slot = &new_threads_;
  return slot->is_chosen && followOwnName(*slot) ? slot : nullptr;
}

// A signal that came in the middle would find the name busy, and its sample would get the old one.
bool ThreadRegistry::followOwnName(ThreadSlot& slot) {
  const int sampling = signal();
  const bool holds_signal = sampling != 0 && slot.java_id != 0 && !setSignalBlocked(sampling, true);
  const bool is_chosen = renames_.follow(slot);
  if (holds_signal) setSignalBlocked(sampling, false);
  return is_chosen;
}

void ThreadRegistry::listArmed(std::vector<ArmedThread>& threads,
                               const std::function<bool(std::uint32_t)>& is_at_rest) {
  threads.clear();
  const std::scoped_lock lock(mutex_);
  for (std::uint32_t index = 0; index < slots_.used(); ++index) {
    ThreadSlot& slot = slots_[index];
    if (slot.owner == 0 || slot.is_own) continue;
    if (is_at_rest && is_at_rest(index) ? slot.has_unchosen_name.load() : !renames_.follow(slot)) {
      continue;
    }
    slot.has_samples.store(true, std::memory_order_relaxed);
    threads.push_back({.os_id = slot.os_id, .slot = index, .id = slot.id});
  }
}

void ThreadRegistry::withEndedThreads(const std::function<bool()>& drain) {
  std::unique_lock lock(mutex_);
  const std::vector<ThreadId> ended = names_.takeRetired();
  lock.unlock();
  const bool took_all = drain();
  lock.lock();
  if (took_all) {
    names_.forget(ended);
  } else {
    names_.retire(ended);
  }
}

}  // namespace jloupe::agent
