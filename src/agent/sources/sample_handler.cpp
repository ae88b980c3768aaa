#include "agent/sources/sample_handler.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include <array>
#include <cerrno>

#include "agent/arch/machine.h"
#include "agent/hotspot/vm_thread.h"
#include "agent/os/threads.h"

namespace jloupe::agent {

void SampleHandler::onSignal(int /*signal*/, siginfo_t* info, void* context) {
  arch::allowUnalignedAccess();
  const int saved_errno = errno;
  ++running;
  if (SampleHandler* handler = active) {
    handler->handle(*info, static_cast<ucontext_t*>(context)->uc_mcontext);
  }
  --running;
  errno = saved_errno;
}

// The signal may be somebody else's, or from a clock that has been closed since.
void SampleHandler::handle(const siginfo_t& info, const mcontext_t& context) {
  std::uint32_t index = kMaxThreads;
  if (info.si_code == SI_TIMER || info.si_code == SI_QUEUE) {
    index = info.si_value.sival_int;
  } else if (info.si_code == POLL_IN && info.si_fd >= 0 && info.si_fd < kMaxDescriptor) {
    index = slotOfDescriptor(info.si_fd);
  }
  if (index >= kMaxThreads) return;

  ThreadSlot& thread = slot(index);
  const pid_t self = currentThreadId();
  if (thread.owner != self) return;
  thread.in_handler = true;
  if (thread.owner == self) {
    const Interruption at{thread, index, info, context};
    if (const Address vm_thread = currentVmThread()) {
      thread.vm_thread.store(vm_thread, std::memory_order_relaxed);
    }
    events_.empty() ? sampleCpu(at) : sampleAllEvents(at);
    if (wall_interval_ != Nanos(0)) sampleWall(at);
  }
  thread.in_handler.store(false, std::memory_order_release);
}

// Signals that come together merge, so each one looks at every counter. All are read first, because
// a walk causes events too.
void SampleHandler::sampleAllEvents(const Interruption& at) {
  const std::span<EventMeter> meters = eventMeters(at.index);
  std::array<EventMeter::Reading, PerfEvent::kMostAtOnce> readings;
  for (std::size_t event = 0; event < meters.size(); ++event) {
    readings[event] = meters[event].read(at.info.si_code == POLL_IN ? at.info.si_fd : -1);
  }
  sampleCpu(at);
  for (std::size_t event = 0; event < meters.size(); ++event) {
    if (readings[event].periods > 0) sampleEvent(at, event, readings[event]);
  }
  for (std::size_t event = 0; event < meters.size(); ++event) meters[event].finish(readings[event]);
}

void SampleHandler::sampleCpu(const Interruption& at) {
  ThreadSlot& slot = at.slot;
  if (!slot.meter) return;
  Meter& meter = *slot.meter;
  const bool is_from_meter = meter.clock == ClockChoice::Timer
                                 ? at.info.si_code == SI_TIMER && at.info.si_timerid == meter.handle
                                 : at.info.si_code == POLL_IN && at.info.si_fd == meter.handle;
  const std::int64_t intervals = is_from_meter ? countIntervals(meter, at.info) : 0;
  if (intervals <= 0) return;
  const Nanos now = monotonicNow();
  slot.has_samples.store(true, std::memory_order_relaxed);
  slot.has_clock_fired.store(true, std::memory_order_relaxed);

  // This clock drops the overflows that fall in the kernel.
  const std::int64_t unseen = meter.clock == ClockChoice::PerfUser ? intervals - 1 : 0;
  if (unseen > 0) addSystemTime(slot, now - Nanos(1), unseen * interval_.count(), EventId::Cpu);

  slot.intervals_owed += intervals - unseen;
  if (now < slot.rest_until) return store_.countLoss(LossCause::RateLimit, {});
  StackTaker::Stack(stacks_, at.index, at.context)
      .add({now, slot.intervals_owed * interval_.count(), slot.id.load(std::memory_order_relaxed),
            arch::pcIn(at.context)});
  slot.intervals_owed = 0;

  // A walk that took longer than the interval would leave the thread no time of its own. The rest
  // is capped, because the time may have gone to being descheduled.
  const Nanos end = monotonicNow();
  slot.rest_until = end + std::min(end - now, Nanos(std::chrono::microseconds(200)));
}

// The wall sampler's signal may have merged with another, so each one looks.
void SampleHandler::sampleWall(const Interruption& at) {
  const std::array ticks{at.slot.wall_ticks_owed[0].exchange(0),
                         at.slot.wall_ticks_owed[1].exchange(0)};
  if (ticks[0] + ticks[1] == 0) return;
  const StackTaker::Stack stack(stacks_, at.index, at.context);
  const Nanos now = monotonicNow();
  for (const ThreadState state : {ThreadState::Runnable, ThreadState::Running}) {
    const Nanos weight = ticks[static_cast<std::size_t>(state)] * wall_interval_;
    if (weight == Nanos(0)) continue;
    // The waiting lies behind it.
    stack.add(
        {.time = state == ThreadState::Running ? now : now - weight + wall_interval_ - Nanos(1),
         .weight = weight.count(),
         .thread = at.slot.id.load(std::memory_order_relaxed),
         .pc = arch::pcIn(at.context),
         .event = EventId::Wall,
         .state = state});
  }
}

// One system call may overflow many times. Each overflow has its own frames in the kernel.
void SampleHandler::sampleEvent(const Interruption& at, std::size_t event,
                                EventMeter::Reading reading) {
  EventMeter& meter = eventMeters(at.index)[event];
  const std::int64_t samples = std::max<std::int64_t>(reading.overflows, 1);
  Sample sample{.time = monotonicNow(),
                .weight = 0,
                .thread = at.slot.id.load(std::memory_order_relaxed),
                .event = static_cast<EventId>(event)};
  at.slot.has_samples.store(true, std::memory_order_relaxed);
  if (!events_[event].sees_kernel && events_[event].kind.is_time && reading.periods > samples) {
    addSystemTime(at.slot, sample.time, (reading.periods - samples) * meter.period(), sample.event);
    reading.periods = samples;
  }

  const StackTaker::Stack stack(stacks_, at.index, at.context);
  for (std::int64_t index = 0; index < samples; ++index) {
    const Overflow overflow = reading.overflows > 0
                                  ? meter.takeOverflow(stack.roomForKernelFrames())
                                  : Overflow{arch::pcIn(at.context), {}};
    const std::int64_t periods =
        reading.periods * (index + 1) / samples - reading.periods * index / samples;
    sample.weight = periods * meter.period();
    sample.pc = overflow.pc;
    if (periods > 0) stack.add(sample, overflow.kernel_frames.size());
  }
}

// Signals merge while a thread is in the kernel, so one may stand for many intervals.
std::int64_t SampleHandler::countIntervals(Meter& meter, const siginfo_t& info) const {
  const bool is_first = meter.intervals == 0;
  std::int64_t intervals = 0;
  if (meter.clock == ClockChoice::Timer) {
    intervals = std::max(1 + std::int64_t{info.si_overrun}, is_first ? meter.first_intervals : 0);
  } else {
    const Nanos cpu_time = readClock(CLOCK_THREAD_CPUTIME_ID) - meter.origin;
    intervals = intervalsOfSignal(cpu_time - meter.intervals * interval_, interval_);
    std::uint64_t period = interval_.count();
    if (is_first && intervals > 0) ioctl(meter.handle, PERF_EVENT_IOC_PERIOD, &period);
  }
  meter.intervals += intervals;
  return intervals;
}

void SampleHandler::addLastSystemTime(ThreadSlot& slot, const Meter& meter, Nanos cpu_time) {
  const std::int64_t intervals = (cpu_time - meter.origin) / interval_ - meter.intervals;
  if (meter.clock != ClockChoice::PerfUser || intervals <= 0) return;
  slot.has_samples = true;
  addSystemTime(slot, monotonicNow(), intervals * interval_.count(), EventId::Cpu);
}

void SampleHandler::repeatLastSample(const ThreadSlot& slot, std::int64_t intervals) {
  Store::Lease(store_).add({monotonicNow(), intervals * interval_.count(), slot.id}, {});
}

void SampleHandler::addSystemTime(const ThreadSlot& slot, Nanos time, std::int64_t weight,
                                  EventId event) {
  const Frame mark = Frame::marking(Mark::SystemTime);
  Store::Lease(store_).add({.time = time, .weight = weight, .thread = slot.id, .event = event},
                           {&mark, 1});
}

}  // namespace jloupe::agent
