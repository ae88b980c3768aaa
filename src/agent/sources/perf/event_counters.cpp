#include "agent/sources/perf/event_counters.h"

#include <sys/ioctl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>

#include "agent/arch/machine.h"
#include "agent/os/threads.h"
#include "agent/threads/signal_router.h"

namespace jloupe::agent {
namespace {

std::size_t eventRingSize() {
  return EventMeter::kRingPages * arch::pageSize();
}

}  // namespace

std::vector<CounterSetup> chooseEventSetups(const AgentOptions& options) {
  const bool is_perf_asked_for = options.clock && *options.clock != ClockChoice::Timer;
  if (!is_perf_asked_for && isUnderSeccomp()) {
    throw std::runtime_error(
        "a seccomp filter may kill this JVM for opening a perf event. If you know that it does "
        "not, also ask for the clock perf. Or record cpu, which works here.");
  }
  return chooseSetups(options.perf_events, options.clock != ClockChoice::PerfUser);
}

EventCounters::EventCounters(const AgentOptions& options, Warnings& warnings)
    : options_(options), warnings_(warnings), setups_(chooseEventSetups(options)) {}

void EventCounters::open(const ClockRequest& request, std::span<EventMeter> meters) {
  for (std::size_t event = 0; event < meters.size(); ++event) {
    meters[event] = openOne(request, event);
  }
}

EventMeter EventCounters::openOne(const ClockRequest& request, std::size_t event) {
  const auto period =
      static_cast<std::int64_t>(options_.perf_events[event].period(options_.interval));
  // The first period repeats until the handler sets the real one, so it must not be a storm.
  const auto shortest = static_cast<std::int64_t>(setups_[event].kind.shortestPeriod());
  // Clocks of one period that overflowed together would each see only the other's signal.
  const double place =
      request.phase + static_cast<double>(event + 1) / static_cast<double>(setups_.size() + 1);
  const double phase = request.phase == 0 ? 0 : place - (place < 1 ? 0 : 1);
  const std::int64_t first = std::clamp(
      period - static_cast<std::int64_t>(static_cast<double>(period) * phase), shortest, period);

  constexpr std::size_t kOneDescriptorIn = 4;
  const bool has_spare = hasDescriptorToSpare(descriptors_, kOneDescriptorIn);
  Descriptor counter =
      has_spare ? openCounter(setups_[event], request.thread, first) : Descriptor();
  if (!counter || counter.get() >= SignalRouter::kMaxDescriptor ||
      !signalOverflows(counter.get(), request)) {
    if (has_spare && errno == ESRCH) return {};  // The thread has ended.
    warnings_.add("events-not-sampled",
                  "some threads got no counter, so their perf events are missing. Each takes a "
                  "descriptor per event: raise `ulimit -n`, or sample fewer events.");
    return {};
  }
  void* ring = mmap(nullptr, eventRingSize(), PROT_READ | PROT_WRITE, MAP_SHARED, counter.get(), 0);
  if (ring == MAP_FAILED) {
    ring = nullptr;
    warnings_.add("perf-memory",
                  "the kernel locks no more memory for perf events, so some threads' samples have "
                  "no kernel frames and are less precise. Raise `ulimit -l`.");
  }
  ++descriptors_;
  return {counter.release(), static_cast<perf_event_mmap_page*>(ring), period, first};
}

void EventCounters::start(std::span<const EventMeter> meters) {
  for (const EventMeter& meter : meters) {
    if (meter.isOpen()) ioctl(meter.descriptor(), PERF_EVENT_IOC_ENABLE, 0);
  }
}

void EventCounters::close(std::span<EventMeter> meters) {
  for (EventMeter& meter : meters) {
    if (!meter.isOpen()) continue;
    if (meter.ring() != nullptr) munmap(meter.ring(), eventRingSize());
    closePerfEvent(meter.descriptor());
    --descriptors_;
    meter = {};
  }
}

}  // namespace jloupe::agent
