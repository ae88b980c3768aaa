// The half of PerfSource that runs in the signal handler.

#include "agent/arch/machine.h"
#include "agent/sources/perf/perf_source.h"

namespace jloupe::agent {

// All counters are read before any stack is walked, because a walk causes events too.
void PerfSource::beforeSignal(const Interruption& at) {
  const int signalled_descriptor = at.info.si_code == POLL_IN ? at.info.si_fd : -1;
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    readings_.all(at.slot)[index] = meters_.all(at.slot)[index].read(signalled_descriptor);
  }
}

void PerfSource::onSignal(const Interruption& at) {
  const std::span<const EventMeter::Reading> readings = readings_.all(at.slot);
  for (std::size_t index = 0; index < readings.size(); ++index) {
    if (readings[index].periods > 0) sampleEvent(at, index, readings[index]);
  }
  for (std::size_t index = 0; index < readings.size(); ++index) {
    meters_.all(at.slot)[index].finish(readings[index]);
  }
}

// One system call may overflow many times. Each overflow has its own frames in the kernel.
void PerfSource::sampleEvent(const Interruption& at, std::size_t index,
                             EventMeter::Reading reading) {
  EventMeter& meter = meters_.all(at.slot)[index];
  const CounterSetup& setup = setups_[index];
  const std::int64_t samples = std::max<std::int64_t>(reading.overflows, 1);
  Sample sample{.time = monotonicNow(), .event = streams_[index]};
  if (!setup.sees_kernel && setup.kind.is_time && reading.periods > samples) {
    sample.weight = (reading.periods - samples) * meter.period();
    context().stacks.addSystemTime(at.thread, sample);
    reading.periods = samples;
  }

  const StackTaker::Stack stack = context().stacks.capture(at.thread, &at.context);
  for (std::int64_t taken = 0; taken < samples; ++taken) {
    const Overflow overflow = reading.overflows > 0
                                  ? meter.takeOverflow(stack.roomForKernelFrames())
                                  : Overflow{arch::pcIn(at.context), {}};
    const std::int64_t periods =
        reading.periods * (taken + 1) / samples - reading.periods * taken / samples;
    sample.weight = periods * meter.period();
    sample.pc = overflow.pc;
    if (periods > 0) stack.add(sample, overflow.kernel_frames.size());
  }
}

}  // namespace jloupe::agent
