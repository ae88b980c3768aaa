#pragma once

#include <vector>

#include "agent/store/usage.h"
#include "common/options/agent_options.h"
#include "common/os/descriptor.h"

namespace jloupe::agent {

// Counts page faults, context switches and the CPU's events for the whole process.
class EventTotals {
 public:
  explicit EventTotals(const AgentOptions& options);

  // Since the last call. The faults and switches of the calling thread, which must always be the
  // same, are left out.
  std::vector<EventCount> take();

 private:
  struct Reading {
    std::uint64_t count;
    std::uint64_t enabled;
    std::uint64_t running;
  };
  struct Counter {
    Descriptor file;
    Reading last{};
  };
  struct Event {
    std::string_view name;
    std::vector<Counter> counters{};  // Each also counts the threads that its thread starts.
    std::string problem{};
  };

  void open(Event& event, const PerfEventKind& kind, std::span<const pid_t> threads);
  static EventCount takeCount(Event& event);

  std::vector<Event> events_;
  std::size_t descriptors_ = 0;
  std::int64_t faults_ = 0;
  std::int64_t switches_ = 0;
};

}  // namespace jloupe::agent
