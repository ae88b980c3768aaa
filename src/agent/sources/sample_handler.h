#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <span>

#include "agent/hotspot/layout.h"
#include "agent/native/library_table.h"
#include "agent/os/pages.h"
#include "agent/sources/event_meter.h"
#include "agent/sources/stack_taker.h"
#include "agent/sources/thread_slot.h"
#include "agent/store/store.h"
#include "common/perf/counter.h"

namespace jloupe::agent {

// All that runs when a thread's clock or one of its counters signals it.
class SampleHandler {
 public:
  static constexpr std::uint32_t kMaxThreads = 1 << 17;
  static constexpr int kMaxDescriptor = 1 << 20;

  // `events` must outlive it.
  SampleHandler(const VmLayout& vm, LibraryTable& libraries, Store& store,
                const AgentOptions& options, std::span<const CounterSetup> events)
      : store_(store),
        interval_(options.interval),
        wall_interval_(options.settingOf(kWallEvent)),
        events_(events),
        stacks_(vm, libraries, store, options.max_depth),
        meters_(kMaxThreads * events.size() * sizeof(EventMeter) + kSmallestPage) {}

  // The handler to install. It does nothing while no SampleHandler is active, and so can stay.
  static void onSignal(int signal, siginfo_t* info, void* context);

  void activate() { active = this; }
  // After this, `isBusy` turns false and stays so.
  static void deactivate() { active = nullptr; }
  static bool isBusy() { return running != 0; }

  [[nodiscard]] ThreadSlot& slot(std::uint32_t index) const {
    return slots_.as<ThreadSlot>()[index];
  }
  [[nodiscard]] StackTaker& stacks() { return stacks_; }
  // They belong to whom the slot's plain fields belong.
  [[nodiscard]] std::span<EventMeter> eventMeters(std::uint32_t index) const {
    return meters_.as<EventMeter>().subspan(index * events_.size(), events_.size());
  }
  [[nodiscard]] std::atomic<std::uint32_t>& slotOfDescriptor(int descriptor) const {
    return slot_of_descriptor_.as<std::atomic<std::uint32_t>>()[descriptor];
  }

  // For a slot that was just disarmed: the kernel time since its last sample, or more weight for
  // it.
  void addLastSystemTime(ThreadSlot& slot, const Meter& meter, Nanos cpu_time);
  void repeatLastSample(const ThreadSlot& slot, std::int64_t intervals);

 private:
  struct Interruption {
    ThreadSlot& slot;
    std::uint32_t index;
    const siginfo_t& info;
    const mcontext_t& context;
  };

  void handle(const siginfo_t& info, const mcontext_t& context);
  void sampleAllEvents(const Interruption& at);
  void sampleCpu(const Interruption& at);
  void sampleWall(const Interruption& at);
  void sampleEvent(const Interruption& at, std::size_t event, EventMeter::Reading reading);
  std::int64_t countIntervals(Meter& meter, const siginfo_t& info) const;
  void addSystemTime(const ThreadSlot& slot, Nanos time, std::int64_t weight, EventId event);

  static inline std::atomic<SampleHandler*> active{nullptr};
  static inline std::atomic<int> running{0};

  Store& store_;
  const Nanos interval_;
  const Nanos wall_interval_;
  const std::span<const CounterSetup> events_;
  StackTaker stacks_;
  Pages slots_{kMaxThreads * sizeof(ThreadSlot)};
  Pages meters_;
  Pages slot_of_descriptor_{kMaxDescriptor * sizeof(std::uint32_t)};
};

}  // namespace jloupe::agent
