#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "agent/sources/perf/event_meter.h"
#include "agent/store/warnings.h"
#include "agent/threads/thread_clock.h"
#include "common/perf/counter.h"

namespace jloupe::agent {

// Throws std::runtime_error, which names the events that do work.
std::vector<CounterSetup> chooseEventSetups(const AgentOptions& options);

// Opens and closes the perf events' counters on each thread. Its owner locks it.
class EventCounters {
 public:
  // `options` must outlive it. Throws as chooseEventSetups does.
  EventCounters(const AgentOptions& options, Warnings& warnings);

  // In the order of the options, as are the meters.
  [[nodiscard]] const std::vector<CounterSetup>& setups() const { return setups_; }

  // The counters are not yet running.
  void open(const ClockRequest& request, std::span<EventMeter> meters);
  static void start(std::span<const EventMeter> meters);
  void close(std::span<EventMeter> meters);

 private:
  EventMeter openOne(const ClockRequest& request, std::size_t event);

  const AgentOptions& options_;
  Warnings& warnings_;
  std::vector<CounterSetup> setups_;
  std::size_t descriptors_ = 0;
};

}  // namespace jloupe::agent
