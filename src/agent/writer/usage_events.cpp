#include "agent/writer/usage_events.h"

#include <limits>
#include <utility>

namespace jloupe::agent {
namespace {

// The format's "not available" is the smallest long.
std::int64_t orUnavailable(std::optional<std::int64_t> amount) {
  return amount.value_or(std::numeric_limits<std::int64_t>::min());
}

Nanos orUnavailable(std::optional<Nanos> time) {
  return time.value_or(Nanos::min());
}

}  // namespace

void UsageEncoder::put(const Usage& usage) {
  using jfr::TypeId;
  const jfr::Ticks now = monotonicNow() - origin_;
  const jfr::Ticks start = std::exchange(last_reading_, now);
  const Nanos before = std::exchange(process_time_, usage.process_time);
  events_.putEvent(TypeId::CpuUsage, now, process_time_ - before);

  for (const auto& [thread, account, time] : usage.cpu.threads) {
    events_.putEvent(TypeId::ThreadCpu, start, constants_.thread(thread),
                     constants_.symbol(rowOf(account).name), time);
  }
  events_.putEvent(TypeId::CpuReading, start, now - start, usage.cpu.unattributed);

  for (const GcPause& pause : usage.pauses) {
    events_.putEvent(TypeId::GcPause, pause.start - origin_, pause.length);
  }
  for (const auto& [name, count, problem] : usage.events) {
    events_.putEvent(TypeId::EventCount, start, now - start, constants_.symbol(name),
                     orUnavailable(count), constants_.symbol(problem));
  }
  const VmUsage& vm = usage.vm;
  events_.putEvent(TypeId::VmReading, start, now - start, orUnavailable(vm.heap_used),
                   orUnavailable(vm.heap_committed), orUnavailable(vm.safepoints),
                   orUnavailable(vm.safepoint_time), orUnavailable(vm.compilation_time));
}

}  // namespace jloupe::agent
