#include "agent/sources/cpu/cpu_clocks.h"

#include "agent/os/signal_quota.h"
#include "agent/sources/cpu/clock_choice.h"
#include "agent/threads/foreign_code.h"

namespace jloupe::agent {
namespace {

std::size_t shareOfTimers(std::size_t held) {
  constexpr std::size_t kOneIn = 8;
  return shareOfQueuedSignals(held, kOneIn);
}

}  // namespace

CpuClocks::CpuClocks(const AgentOptions& options, ThreadRegistry& threads, StackTaker& stacks,
                     Warnings& warnings, EventId event)
    : options_(options),
      interval_(options.interval),
      threads_(threads),
      stacks_(stacks),
      warnings_(warnings),
      event_(event),
      clock_(timersWillDo(options) ? ClockChoice::Timer : chooseClock(options, warnings)),
      short_threads_(interval_, kernelTick()),
      rota_(interval_, shareOfTimers(0)) {}

void CpuClocks::settleOnClock() {
  if (timersWillDo(options_)) useClock(chooseClock(options_, warnings_));
  avoidForeignCode();  // Some may have been loaded during the choice.
}

void CpuClocks::avoidForeignCode() {
  if (options_.clock || clock_ != ClockChoice::Perf || !foreign_code::isPresent()) return;
  useClock(chooseClock(options_, warnings_));
}

void CpuClocks::useClock(ClockChoice clock) {
  threads_.whileLocked([&] {
    if (clock_.exchange(clock) != clock) threads_.rearmAll();
  });
}

void CpuClocks::prepare(const Arming& arming) {
  // A thread that was only found may block the signal, and would keep a short first period for
  // ever.
  const bool waits =
      (!arming.is_announced && clock_ != ClockChoice::Timer) || short_threads_.takeTurnToWait();
  // A thread that has waited for a timer is due for a sample at once.
  constexpr double kDueAtOnce = 0.999;
  const std::optional<Nanos> sampled_until = rota_.stopWaiting(arming.thread);
  const double own_phase = waits ? 0 : arming.phase;

  ThreadClock& own = clocks_[arming.slot];
  own.request = {.thread = arming.thread,
                 .signal = arming.signal,
                 .interval = interval_,
                 .phase = sampled_until ? kDueAtOnce : own_phase,
                 .slot = arming.slot};
  own.meter = openMeter(own.request, sampled_until.has_value());
  own.intervals_owed = 0;
  own.has_fired = false;
  if (!own.meter) {
    rota_.wait(arming.thread, sampled_until.value_or(cpuTimeOf(arming.thread)));
  } else if (sampled_until) {
    own.meter->is_loan = true;
    own.meter->origin = *sampled_until;
    own.meter->first_intervals = (cpuTimeOf(arming.thread) - *sampled_until) / interval_;
  }
}

void CpuClocks::startSignals(const Arming& arming) {
  const ThreadClock& own = clocks_[arming.slot];
  if (own.meter) startClock(*own.meter, own.request);
}

std::optional<Meter> CpuClocks::openMeter(const ClockRequest& request, bool is_loan) {
  if (clock_ != ClockChoice::Timer && !is_loan) {
    if (const auto meter = openPerfMeter(clock_, request)) return meter;
  }
  const auto timer = rota_.hasFreeTimer() ? openClock(ClockChoice::Timer, request) : std::nullopt;
  if (timer) {
    rota_.hold(request.thread, is_loan);
    if (clock_ != ClockChoice::Timer && interval_ < kernelTick()) {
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

std::optional<Meter> CpuClocks::openPerfMeter(ClockChoice clock, const ClockRequest& request) {
  constexpr std::size_t kOneDescriptorIn = 64;
  if (!hasDescriptorToSpare(perf_descriptors_, kOneDescriptorIn)) return std::nullopt;
  const std::optional<Meter> meter = openClock(clock, request);
  if (!meter) return std::nullopt;
  if (meter->handle >= SignalRouter::kMaxDescriptor) {
    closeClock(*meter);
    return std::nullopt;
  }
  ++perf_descriptors_;
  threads_.router().routeDescriptor(meter->handle, request.slot);
  return meter;
}

// What the thread has used while it waited for a timer can no longer get a sample.
void CpuClocks::release(pid_t thread, std::uint32_t slot) {
  const std::optional<Meter>& meter = clocks_[slot].meter;
  if (meter) closeMeter(thread, slot, *meter);
  std::optional<Nanos> sampled_until = rota_.stopWaiting(thread);
  if (meter && meter->is_loan && meter->intervals == 0) sampled_until = meter->origin;
  if (!sampled_until) return;
  const std::int64_t intervals = (cpuTimeOf(thread) - *sampled_until) / interval_;
  if (intervals <= 0) return;
  stacks_.store().countLoss(
      LossCause::NoClock, event_,
      {.samples = static_cast<std::uint64_t>(intervals), .weight = weightOf(intervals)});
}

void CpuClocks::closeMeter(pid_t thread, std::uint32_t slot, const Meter& meter) {
  closeClock(meter);
  if (meter.clock == ClockChoice::Timer) return rota_.release(thread);
  --perf_descriptors_;
  // perf-user has not signalled the kernel's time since the thread's last sample.
  const std::int64_t unseen = (cpuTimeOf(thread) - meter.origin) / interval_ - meter.intervals;
  if (meter.clock != ClockChoice::PerfUser || unseen <= 0) return;
  stacks_.addSystemTime(threads_.slots()[slot],
                        {.time = monotonicNow(), .weight = weightOf(unseen), .event = event_});
}

void CpuClocks::threadEnded(std::uint32_t slot) {
  const std::optional<Meter>& meter = clocks_[slot].meter;
  if (!meter || meter->clock != ClockChoice::Timer || meter->is_loan) return;
  const std::int64_t more =
      short_threads_.settle(readClock(CLOCK_THREAD_CPUTIME_ID) - meter->origin, meter->intervals);
  if (more <= 0) return;
  // With no frames, the sample gets the stack of the thread's last one.
  Store::Lease(stacks_.store())
      .add({.time = monotonicNow(),
            .weight = weightOf(more),
            .thread = threads_.slots()[slot].id,
            .event = event_},
           {});
}

void CpuClocks::shareTimers() {
  constexpr int kReviewEvery = 10;
  threads_.whileLocked([&] {
    if (++sharings_ % kReviewEvery == 0) rota_.setTimers(shareOfTimers(rota_.held()));
    moveTimers();
  });
}

void CpuClocks::moveTimers() {
  const auto [give_up, receive] = rota_.plan(
      cpuTimeOf, [&](pid_t thread) { return clocks_[threads_.slotOf(thread)].has_fired.load(); });
  for (const pid_t thread : give_up) {
    threads_.whileQuiet(thread, [&](const Arming& arming) {
      const Meter meter = std::exchange(clocks_[arming.slot].meter, std::nullopt).value();
      closeMeter(thread, arming.slot, meter);
      rota_.wait(thread, meter.origin + meter.intervals * interval_);
    });
  }
  for (const pid_t thread : receive) {
    startSignals(threads_.whileQuiet(thread, [&](const Arming& arming) { prepare(arming); }));
  }
}

}  // namespace jloupe::agent
