#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/options/option_error.h"
#include "common/options/output_options.h"
#include "common/options/perf_events.h"

namespace jloupe {

enum class ClockChoice : std::uint8_t { Perf, PerfUser, Timer };

// As options and recordings spell it.
constexpr const char* nameOf(ClockChoice clock) {
  switch (clock) {
    case ClockChoice::Perf: return "perf";
    case ClockChoice::PerfUser: return "perf-user";
    case ClockChoice::Timer: return "timer";
  }
  return "timer";
}

// Of the events `calls` and `counts`.
struct CallOptions {
  static constexpr int kLargestBudget = 5'000'000;

  bool is_on = false;
  bool is_timed = false;
  bool counts_allocations = false;
  bool changes_running_loops = false;
  std::size_t node_budget = 500'000;
  std::vector<std::string> included{};  // Globs, as are the next two.
  std::vector<std::string> excluded{};
  std::vector<std::string> loaders{};

  [[nodiscard]] const char* event() const { return is_timed ? "calls" : "counts"; }
  bool operator==(const CallOptions&) const = default;
};

struct AgentOptions {
  enum class Action : std::uint8_t {
    None,
    Start,
    Resume,
    Stop,
    Dump,
    Status,
    Check,
    Totals,
    List,
    Version
  };

  static constexpr std::chrono::microseconds kShortestInterval{100};
  static constexpr int kLargestDepth = 65535;
  static constexpr std::chrono::milliseconds kUsualWallInterval{50};
  static constexpr std::chrono::microseconds kUsualLockThreshold{10};

  Action action = Action::None;

  bool samples_cpu = true;
  std::vector<PerfEvent> perf_events;
  CallOptions calls;
  std::optional<std::chrono::nanoseconds> wall_interval;
  bool samples_allocations = false;
  bool finds_live_objects = false;
  bool forces_collection = false;  // At the end of a recording of live objects.
  std::uint64_t allocation_interval = std::uint64_t{512} << 10;  // For both.
  std::optional<std::chrono::nanoseconds> lock_threshold;
  std::vector<std::string> threads;  // Globs. Empty for all.
  bool filters_threads = false;      // Only those that Java code has added.
  bool counts_events = false;
  std::chrono::nanoseconds interval = std::chrono::milliseconds(10);
  std::optional<ClockChoice> clock;
  int max_depth = 2048;
  int signal = 0;  // 0 lets the agent choose.
  bool counters = false;
  bool recompile = false;
  bool keeps_arguments = false;
  std::uint64_t code_budget = std::uint64_t{32} << 20;  // For each chunk.

  std::string file = "profile.jfr";  // A FilePattern.
  bool has_file = false;
  OutputOptions output;
  bool shared = false;
  std::string manifest;  // A FilePattern, or empty.

  std::optional<std::chrono::nanoseconds> timeout;
  std::optional<std::chrono::nanoseconds> loop;
  std::optional<std::uint64_t> max_total;
  std::uint64_t chunk_size = std::uint64_t{64} << 20;
  std::chrono::nanoseconds chunk_time = std::chrono::hours(1);

  // As reports name them. The first is the one that they show by default.
  [[nodiscard]] std::vector<std::string> events() const;
};

// Takes async-profiler's syntax: `start,interval=1ms,file=x.jfr`. Throws OptionError.
AgentOptions parseAgentOptions(std::string_view text);

// Chooses what to sample: `cpu+cycles`. Throws OptionError.
void setEvents(AgentOptions& options, std::string_view list);

struct AgentOption {
  std::string_view word;
  std::string_view value;  // Such as TIME, or [TIME] if it may be left out. Or empty.
  void (*apply)(AgentOptions& options, std::string_view value);
};

std::span<const AgentOption> agentOptionTable();

}  // namespace jloupe
