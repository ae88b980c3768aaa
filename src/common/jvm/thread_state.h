#pragma once

#include <array>
#include <cstdint>

namespace jloupe {

// What a thread was doing at a wall-clock sample.
enum class ThreadState : std::uint8_t {
  Running,
  Runnable,  // Waiting for a CPU.
  Sleeping,
  Parked,
  Blocked,
  Io,
  Waiting,  // Off the CPU, for a reason that the recorder does not give.
  Unknown,
};

struct ThreadStateRow {
  ThreadState state;
  const char* name;      // In reports and filters.
  const char* jfr_name;  // The JDK's, where it has one.
};

// In the enumeration's order.
inline constexpr auto kThreadStates = std::to_array<ThreadStateRow>({
    {ThreadState::Running, "running", "STATE_RUNNABLE"},
    {ThreadState::Runnable, "runnable", "STATE_WAITING_FOR_CPU"},
    {ThreadState::Sleeping, "sleeping", "STATE_SLEEPING"},
    {ThreadState::Parked, "parked", "STATE_PARKED"},
    {ThreadState::Blocked, "blocked", "STATE_BLOCKED_ON_MONITOR_ENTER"},
    {ThreadState::Io, "io", "STATE_IN_IO"},
    {ThreadState::Waiting, "waiting", "STATE_WAITING"},
});

constexpr bool isOffCpu(ThreadState state) {
  return state != ThreadState::Running && state != ThreadState::Unknown;
}

constexpr const char* stateName(ThreadState state) {
  return state == ThreadState::Unknown ? "unknown"
                                       : kThreadStates.at(static_cast<std::size_t>(state)).name;
}

}  // namespace jloupe
