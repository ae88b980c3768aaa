#include "agent/sources/cpu_sampler.h"

#include <algorithm>
#include <numbers>
#include <stdexcept>
#include <thread>

#include "agent/hotspot/vm_thread.h"
#include "agent/os/signal_quota.h"
#include "agent/os/signals.h"
#include "agent/os/threads.h"
#include "agent/sources/clock_choice.h"
#include "agent/sources/foreign_code.h"
#include "agent/sources/sampling_signal.h"
#include "agent/sources/thread_clock.h"
#include "common/options/glob.h"

namespace jloupe::agent {
namespace {

template <typename Condition>
void waitWhile(Condition condition) {
  while (condition()) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

// Steps of the golden ratio cover the range evenly after any number of them.
double nextPhase(double phase) {
  const double sum = phase + std::numbers::phi - 1;
  return sum < 1 ? sum : sum - 1;
}

std::size_t shareOfTimers(std::size_t held) {
  constexpr std::size_t kOneIn = 8;
  return shareOfQueuedSignals(held, kOneIn);
}

}  // namespace

CpuSampler::CpuSampler(const AgentOptions& options, const VmLayout& vm, LibraryTable& libraries,
                       Store& store, Warnings& warnings)
    : options_(options),
      warnings_(warnings),
      store_(store),
      counters_(options_, warnings),
      handler_(vm, libraries, store, options, counters_.setups()),
      signal_(claimSamplingSignal(options.signal, SampleHandler::onSignal)),
      clock_(timersWillDo(options) ? ClockChoice::Timer : chooseClock(options, warnings)),
      names_(vm.thread),
      short_threads_(options.interval, kernelTick()),
      rota_(options.interval, shareOfTimers(0)),
      phase_(static_cast<double>(monotonicNow().count() / 1000 % 1000) / 1000) {
  if (signal_ == 0) {
    throw std::runtime_error(
        "the signal for sampling is taken by another library. Name a free one with signal=N.");
  }
  handler_.activate();
  try {
    findThreads();
  } catch (...) {
    stop();
    throw;
  }
}

void CpuSampler::stop() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(stopped_, true)) return;
  SampleHandler::deactivate();
  waitWhile(SampleHandler::isBusy);
  for (const auto& [id, thread] : threads_) disarm(id, thread);
}

void CpuSampler::threadStarted() {
  const pid_t id = currentThreadId();
  const std::scoped_lock lock(mutex_);
  Thread* thread = stopped_ ? nullptr : track(id);
  if (thread == nullptr) return;
  handler_.slot(thread->slot).vm_thread = currentVmThread();
  if (thread->announced) return;
  thread->announced = true;
  setSignalBlocked(signal_, false);
  disarm(id, *thread);  // If it was found before, that may have been an ended thread with this id.
  arm(id, *thread);
}

void CpuSampler::threadEnding() {
  const std::scoped_lock lock(mutex_);
  const auto self = threads_.find(currentThreadId());
  if (stopped_ || self == threads_.end()) return;
  const ThreadSlot& slot = handler_.slot(self->second.slot);
  if (slot.owner != 0 && slot.meter && slot.meter->clock == ClockChoice::Timer &&
      !slot.meter->is_loan) {
    disarm(self->first, self->second);
    const std::int64_t more = short_threads_.settle(
        readClock(CLOCK_THREAD_CPUTIME_ID) - slot.meter->origin, slot.meter->intervals);
    if (more > 0) handler_.repeatLastSample(slot, more);
  }
  untrack(self->first);
}

void CpuSampler::ownThreadStarted() {
  threadStarted();
  const std::scoped_lock lock(mutex_);
  if (const auto self = threads_.find(currentThreadId()); self != threads_.end()) {
    self->second.is_own = true;
    names_.markAsProfiler(handler_.slot(self->second.slot));
  }
}

void CpuSampler::profilerThreadStarted() {
  ownThreadStarted();
  if (!options_.has(kCpuEvent)) return;
  const ClockChoice best = timersWillDo(options_) ? chooseClock(options_, warnings_) : clock();
  {
    const std::scoped_lock lock(mutex_);
    if (!stopped_ && std::exchange(clock_, best) != best) rearmAll();
  }
  lookAtNativeCode();  // Some may have been loaded during the choice.
}

void CpuSampler::lookAtNativeCode() {
  if (options_.clock || clock() != ClockChoice::Perf || !foreign_code::isPresent()) return;
  const ClockChoice safe = chooseClock(options_, warnings_);
  const std::scoped_lock lock(mutex_);
  if (!stopped_ && std::exchange(clock_, safe) != safe) rearmAll();
}

void CpuSampler::lookAround() {
  // An equal count hides a thread that took another's place, so list them now and then anyway.
  constexpr int kListEvery = 10;
  lookAtNativeCode();
  const std::size_t count = countThreads();
  {
    const std::scoped_lock lock(mutex_);
    if (stopped_) return;
    keepSignal();
    chooseNativeThreads();
    const bool is_thorough = ++looks_ % kListEvery == 0;
    if (is_thorough) rota_.setTimers(shareOfTimers(rota_.held()));
    shareTimers();
    if (count == threads_.size() && !is_thorough) return;
  }
  findThreads();
}

void CpuSampler::findThreads() {
  const std::vector<pid_t> ids = listThreads();
  std::vector<pid_t> ended;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, thread] : threads_) {
      if (!thread.announced && !std::ranges::binary_search(ids, id)) ended.push_back(id);
    }
    for (const pid_t id : ended) untrack(id);
  }
  for (const pid_t id : ids) {
    const std::scoped_lock lock(mutex_);  // For each thread, so that one that starts need not wait.
    // The clock is readable only for a live thread of this process.
    if (stopped_ || threads_.contains(id) || readClock(cpuClockOf(id)) == Nanos(0)) continue;
    if (const Thread* thread = track(id)) {
      names_.markAsFound(handler_.slot(thread->slot));
      arm(id, *thread);
    }
  }
}

void CpuSampler::keepSignal() {
  if (signal_ == 0 || isStillHandledBy(signal_, SampleHandler::onSignal)) return;
  const int taken = signal_.exchange(claimSamplingSignal(0, SampleHandler::onSignal));
  rearmAll();
  if (signal_ != 0) setSignalBlocked(signal_, false);
  warnings_.add(
      "signal-taken",
      "a library took signal " + std::to_string(taken) + " from the profiler. " +
          (signal_ == 0 ? "No other is free, so sampling ends."
                        : "Sampling goes on with signal " + std::to_string(signal_) + "."));
}

CpuSampler::Thread* CpuSampler::track(pid_t id) {
  if (const auto known = threads_.find(id); known != threads_.end()) return &known->second;
  if (threads_.size() == SampleHandler::kMaxThreads) return nullptr;
  auto slot = static_cast<std::uint32_t>(threads_.size());
  if (!free_slots_.empty()) {
    slot = free_slots_.back();
    free_slots_.pop_back();
  }
  handler_.slot(slot).vm_thread = 0;
  handler_.slot(slot).is_java = false;
  handler_.slot(slot).is_chosen = options_.threads.empty() && !options_.filters_threads;
  names_.add(id, handler_.slot(slot));
  return &threads_.emplace(id, Thread{slot, false}).first->second;
}

void CpuSampler::untrack(pid_t id) {
  const auto found = threads_.find(id);
  if (found == threads_.end()) return;
  disarm(id, found->second);
  names_.remove(handler_.slot(found->second.slot));
  free_slots_.push_back(found->second.slot);
  threads_.erase(found);
}

void CpuSampler::arm(pid_t id, const Thread& thread) {
  if (signal_ == 0 || !handler_.slot(thread.slot).is_chosen) return;
  phase_ = nextPhase(phase_);
  // A thread that was only found may block the signal, and would keep a short first period for
  // ever.
  const bool waits =
      (!thread.announced && clock_ != ClockChoice::Timer) || short_threads_.takeTurnToWait();
  // A thread that has waited for a timer is due for a sample at once.
  constexpr double kDueAtOnce = 0.999;
  const std::optional<Nanos> sampled_until = rota_.stopWaiting(id);
  const double own_phase = waits ? 0 : phase_;
  const ClockRequest request{id, signal_, options_.interval, sampled_until ? kDueAtOnce : own_phase,
                             thread.slot};

  ThreadSlot& slot = handler_.slot(thread.slot);
  const std::span<EventMeter> events = handler_.eventMeters(thread.slot);
  counters_.open({id, signal_, options_.interval, thread.announced ? phase_ : 0, thread.slot},
                 events);
  for (const EventMeter& event : events) {
    if (event.isOpen()) handler_.slotOfDescriptor(event.descriptor()) = thread.slot;
  }
  std::optional<Meter> meter;
  if (options_.has(kCpuEvent)) {
    meter = openMeter(request, sampled_until.has_value());
    if (!meter) rota_.wait(id, sampled_until.value_or(readClock(cpuClockOf(id))));
  }
  if (meter && sampled_until) {
    meter->is_loan = true;
    meter->origin = *sampled_until;
    meter->first_intervals = (readClock(cpuClockOf(id)) - *sampled_until) / options_.interval;
  }
  slot.meter = meter;
  slot.intervals_owed = 0;
  slot.has_clock_fired = false;
  for (std::atomic<int>& ticks : slot.wall_ticks_owed) ticks = 0;
  slot.owner = id;
  if (meter) startClock(*meter, request);
  EventCounters::start(events);
}

std::optional<Meter> CpuSampler::openMeter(const ClockRequest& request, bool is_loan) {
  if (clock_ != ClockChoice::Timer && !is_loan) {
    if (const auto meter = openPerfMeter(clock_, request)) return meter;
  }
  const auto timer = rota_.hasFreeTimer() ? openClock(ClockChoice::Timer, request) : std::nullopt;
  if (timer) {
    rota_.hold(request.thread, is_loan);
    if (clock_ != ClockChoice::Timer && options_.interval < kernelTick()) {
      warnings_.add("perf-descriptors",
                    "there are too few descriptors to give every thread a perf clock. The others "
                    "get a timer, which samples once per kernel tick. Raise `ulimit -n`.");
    }
    return timer;
  }
  if (clock_ != ClockChoice::Timer || is_loan) return std::nullopt;
  if (!has_spare_clock_) has_spare_clock_ = mayUsePerfForTimers(options_);
  return *has_spare_clock_ ? openPerfMeter(ClockChoice::PerfUser, request) : std::nullopt;
}

std::optional<Meter> CpuSampler::openPerfMeter(ClockChoice clock, const ClockRequest& request) {
  const auto meter =
      hasDescriptorToSpare(perf_descriptors_) ? openClock(clock, request) : std::nullopt;
  if (!meter) return std::nullopt;
  if (meter->handle >= SampleHandler::kMaxDescriptor) {
    closeClock(*meter);
    return std::nullopt;
  }
  ++perf_descriptors_;
  handler_.slotOfDescriptor(meter->handle) = request.slot;
  return meter;
}

// What the thread has used while it waited for a timer can no longer get a sample.
void CpuSampler::disarm(pid_t id, const Thread& thread) {
  const ThreadSlot& slot = handler_.slot(thread.slot);
  const bool was_armed = slot.owner != 0;
  closeMeters(id, thread);
  std::optional<Nanos> sampled_until = rota_.stopWaiting(id);
  if (was_armed && slot.meter && slot.meter->is_loan && slot.meter->intervals == 0) {
    sampled_until = slot.meter->origin;
  }
  if (!sampled_until) return;
  const std::int64_t intervals = (readClock(cpuClockOf(id)) - *sampled_until) / options_.interval;
  if (intervals <= 0) return;
  store_.countLoss(LossCause::NoClock, intervals * options_.interval, EventId::Cpu, intervals);
}

void CpuSampler::closeMeters(pid_t id, const Thread& thread) {
  ThreadSlot& slot = handler_.slot(thread.slot);
  if (slot.owner.exchange(0) == 0) return;
  waitWhile([&] { return slot.in_handler.load(); });
  counters_.close(handler_.eventMeters(thread.slot));
  if (!slot.meter) return;
  const Meter meter = *slot.meter;
  closeClock(meter);
  if (meter.clock == ClockChoice::Timer) return rota_.release(id);
  --perf_descriptors_;
  handler_.addLastSystemTime(slot, meter, readClock(cpuClockOf(id)));
}

void CpuSampler::shareTimers() {
  const auto slotOf = [&](pid_t id) -> ThreadSlot& { return handler_.slot(threads_.at(id).slot); };
  const auto [give_up, receive] =
      rota_.plan([](pid_t id) { return readClock(cpuClockOf(id)); },
                 [&](pid_t id) { return slotOf(id).has_clock_fired.load(); });
  for (const pid_t id : give_up) {
    closeMeters(id, threads_.at(id));
    const Meter meter = slotOf(id).meter.value();
    rota_.wait(id, meter.origin + meter.intervals * options_.interval);
  }
  for (const pid_t id : receive) {
    closeMeters(id, threads_.at(id));
    arm(id, threads_.at(id));
  }
  // These find no timer now, and go on with their other events.
  for (const pid_t id : give_up) arm(id, threads_.at(id));
}

void CpuSampler::rearmAll() {
  for (const auto& [id, thread] : threads_) {
    disarm(id, thread);
    arm(id, thread);
  }
}

void CpuSampler::chooseByName(pid_t id, Thread& thread, std::string_view name) {
  thread.has_chosen_name = matchesAnyGlob(options_.threads, name);
  choose(id, thread);
}

bool CpuSampler::add(const ThreadDescription& description, bool is_added) {
  const std::scoped_lock lock(mutex_);
  const auto found = threads_.find(description.os_id);
  if (found == threads_.end() || found->second.java_id != description.java_id) {
    added_before_start_.erase(description.java_id);
    if (is_added) added_before_start_.insert(description.java_id);
    return false;
  }
  found->second.is_added = is_added;
  choose(found->first, found->second);
  return true;
}

void CpuSampler::choose(pid_t id, const Thread& thread) {
  if (stopped_) return;
  const bool is_chosen = (options_.threads.empty() || thread.has_chosen_name) &&
                         (!options_.filters_threads || thread.is_added);
  if (handler_.slot(thread.slot).is_chosen.exchange(is_chosen) == is_chosen) return;
  is_chosen ? arm(id, thread) : disarm(id, thread);
}

// Nothing tells when one of them gets its name.
void CpuSampler::chooseNativeThreads() {
  if (options_.threads.empty()) return;
  for (auto& [id, thread] : threads_) {
    const ThreadSlot& slot = handler_.slot(thread.slot);
    if (!slot.is_java) chooseByName(id, thread, names_.nativeNameOf(id, slot));
  }
}

void CpuSampler::setJavaName(const ThreadDescription& description) {
  const std::scoped_lock lock(mutex_);
  const auto found = threads_.find(description.os_id);
  if (found == threads_.end() || found->second.is_own) return;
  ThreadSlot& slot = handler_.slot(found->second.slot);
  if (description.vm_thread != 0) slot.vm_thread = description.vm_thread;
  slot.is_java = true;
  names_.setJavaName(slot, description.name, description.java_id);
  found->second.java_id = description.java_id;
  if (added_before_start_.erase(description.java_id) > 0) found->second.is_added = true;
  chooseByName(found->first, found->second, description.name);
}

void CpuSampler::listArmed(std::vector<ArmedThread>& threads) {
  threads.clear();
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, thread] : threads_) {
    ThreadSlot& slot = handler_.slot(thread.slot);
    if (slot.owner == 0 || thread.is_own) continue;
    slot.has_samples.store(true, std::memory_order_relaxed);
    threads.push_back({id, thread.slot, slot.id});
  }
}

// A thread keeps its slot for life, so it need take the lock only once.
ThreadSlot* CpuSampler::slotOfCaller() {
  thread_local std::uint64_t known_serial = 0;
  thread_local ThreadSlot* known_slot = nullptr;
  if (known_serial == serial_) return known_slot;
  const std::scoped_lock lock(mutex_);
  const auto self = threads_.find(currentThreadId());
  if (self == threads_.end()) return nullptr;
  known_serial = serial_;
  return known_slot = &handler_.slot(self->second.slot);
}

ThreadDescription CpuSampler::describe(ThreadId thread) {
  const std::scoped_lock lock(mutex_);
  return names_.describe(thread);
}

void CpuSampler::withEndedThreads(const std::function<bool()>& drain) {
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

ClockChoice CpuSampler::clock() const {
  const std::scoped_lock lock(mutex_);
  return clock_;
}

}  // namespace jloupe::agent
