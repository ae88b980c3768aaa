#include "agent/sources/cpu/cpu_clocks.h"

#include "agent/os/signal_quota.h"
#include "agent/os/threads.h"
#include "agent/sources/cpu/clock_choice.h"

namespace jloupe::agent {
namespace {

std::size_t shareOfTimers(std::size_t held) {
  constexpr std::size_t kOneIn = 8;
  return shareOfQueuedSignals(held, kOneIn);
}

}  // namespace

CpuClocks::CpuClocks(const AgentOptions& options, const ThreadLayout& layout,
                     ThreadRegistry& threads, StackTaker& stacks, Warnings& warnings, EventId event)
    : options_(options),
      interval_(options.interval),
      threads_(threads),
      stacks_(stacks),
      warnings_(warnings),
      event_(event),
      clock_(firstClock(options, warnings)),
      short_threads_(interval_, kernelTick()),
      random_(options, layout, threads, stacks.libraries()) {}

void CpuClocks::start(bool is_starting) {
  if (!random_.start()) {
    warnings_.add("tick-clock",
                  "cannot start a thread, so CPU is sampled only at the kernel's tick, which can "
                  "misplace the time of periodic work. Raise the limit on threads.");
    useClock(ClockChoice::Timer);
    return;
  }
  puts_off_perf_ = is_starting && !options_.clock;
  if (!options_.clock) useClock(chooseClock(options_, warnings_));
  avoidForeignCode();  // Some may have been loaded during the choice.
}

void CpuClocks::endStartUp() {
  if (!puts_off_perf_) return;
  threads_.whileLocked([&] {
    puts_off_perf_ = false;
    if (usesPerf(clock_)) threads_.rearmAll();
  });
}

void CpuClocks::avoidForeignCode() {
  while (!options_.clock && couldInterruptForeignCode(clock_)) {
    if (!useClock(chooseClock(options_, warnings_))) return;
  }
}

// False if the registry has stopped.
bool CpuClocks::useClock(ClockChoice clock) {
  bool is_used = false;
  threads_.whileLocked([&] {
    const ClockChoice before = armedClock();
    clock_ = clock;
    if (armedClock() != before) threads_.rearmAll();
    is_used = true;
  });
  return is_used;
}

void CpuClocks::reviewTimers() {
  constexpr int kReviewEvery = 10;
  if (clock_ != ClockChoice::Timer || ++reviews_ % kReviewEvery != 0) return;
  threads_.whileLocked([&] {
    allowed_timers_ = shareOfTimers(timers_);
    // The margin keeps a quota that wavers from arming all threads anew each time.
    if (timers_ > *allowed_timers_ + *allowed_timers_ / 4) threads_.rearmAll();
  });
}

void CpuClocks::prepare(const Arming& arming) {
  const bool skips_sample = short_threads_.takeTurnToWait();
  // A thread that blocks the signal would keep a short first period for ever.
  const bool waits = skips_sample || (!arming.is_announced && usesPerf(armedClock()) &&
                                      mayBlockSignal(arming.thread, arming.signal));
  ThreadClock& own = clocks_[arming.slot];
  own.request = {.thread = arming.thread,
                 .signal = arming.signal,
                 .interval = interval_,
                 .phase = waits ? 0 : arming.phase,
                 .slot = arming.slot};
  own.intervals_owed = 0;
  own.runs = {};

  std::optional<Meter> meter;
  if (usesPerf(armedClock())) meter = openPerfMeter(own.request);
  if (clock_ == ClockChoice::Timer) meter = openTimerMeter(own.request);
  if (meter) {
    own.meter = *meter;
  } else {
    own.meter = {.clock = ClockChoice::Random,
                 .handle = -1,
                 .intervals = 0,
                 .first_intervals = 0,
                 .origin = cpuTimeOf(arming.thread)};
    random_.watch(arming, own.meter.origin, skips_sample);
  }
}

void CpuClocks::startSignals(const Arming& arming) {
  const ThreadClock& own = clocks_[arming.slot];
  if (own.meter.clock != ClockChoice::Random) startClock(own.meter, own.request);
}

std::optional<Meter> CpuClocks::openTimerMeter(const ClockRequest& request) {
  if (!allowed_timers_) allowed_timers_ = shareOfTimers(timers_);
  if (timers_ >= *allowed_timers_) return std::nullopt;
  const std::optional<Meter> timer = openClock(ClockChoice::Timer, request);
  if (timer) ++timers_;
  return timer;
}

std::optional<Meter> CpuClocks::openPerfMeter(const ClockRequest& request) {
  constexpr std::size_t kOneDescriptorIn = 64;
  if (!hasDescriptorToSpare(perf_descriptors_, kOneDescriptorIn)) return std::nullopt;
  const std::optional<Meter> meter = openClock(clock_, request);
  if (!meter) return std::nullopt;
  if (meter->handle >= SignalRouter::kMaxDescriptor) {
    closeClock(*meter);
    return std::nullopt;
  }
  ++perf_descriptors_;
  threads_.router().routeDescriptor(meter->handle, request.slot);
  return meter;
}

void CpuClocks::release(pid_t thread, std::uint32_t slot) {
  const Meter& meter = clocks_[slot].meter;
  if (meter.clock != ClockChoice::Random) {
    closeClock(meter);
    --(meter.clock == ClockChoice::Timer ? timers_ : perf_descriptors_);
    if (meter.clock == ClockChoice::PerfUser) addUnseenSystemTime(thread, slot);
  } else if (const std::int64_t refused = random_.unwatch(slot); refused > 0) {
    stacks_.store().countLoss(
        LossCause::NoClock, event_,
        {.samples = static_cast<std::uint64_t>(refused), .weight = weightOf(refused)});
  }
}

// perf-user has not signalled the kernel's time since the thread's last sample.
void CpuClocks::addUnseenSystemTime(pid_t thread, std::uint32_t slot) {
  const Meter& meter = clocks_[slot].meter;
  const std::int64_t unseen = (cpuTimeOf(thread) - meter.origin) / interval_ - meter.intervals;
  if (unseen <= 0) return;
  stacks_.addSystemTime(threads_.slots()[slot],
                        {.time = monotonicNow(), .weight = weightOf(unseen), .event = event_});
}

void CpuClocks::threadEnded(std::uint32_t slot) {
  const Meter& meter = clocks_[slot].meter;
  if (usesPerf(meter.clock)) return;
  const std::int64_t more =
      short_threads_.settle(readClock(CLOCK_THREAD_CPUTIME_ID) - meter.origin, meter.intervals);
  if (more <= 0) return;
  // With no frames, the sample gets the stack of the thread's last one.
  Store::Lease(stacks_.store())
      .add({.time = monotonicNow(),
            .weight = weightOf(more),
            .thread = threads_.slots()[slot].id,
            .event = event_},
           {});
}

}  // namespace jloupe::agent
