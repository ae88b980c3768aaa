#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "common/options/agent_options.h"
#include "tool/profile/units.h"

namespace jloupe::tool {

// What to record, however the agent gets into the JVM.
struct RecordingOptions {
  std::vector<std::string> events;  // Empty for cpu, or for calls if `calls` says anything.
  Duration interval = std::chrono::milliseconds(10);
  std::optional<Duration> duration;
  std::optional<int> depth;
  std::string clock;                        // Empty for the best that works.
  std::optional<std::uint64_t> code_limit;  // 0 for no machine code.
  bool recompile = false;                   // Asked for apart, before the start.
  CallOptions calls;
  std::optional<Duration> wall_interval{};  // Each of these three adds its event.
  std::optional<std::uint64_t> allocation_interval{};
  std::optional<Duration> lock_threshold{};
  bool counts_events = false;
  std::vector<std::string> threads{};  // Globs.
  bool forces_collection = false;
  bool keeps_arguments = false;
};

// In the agent's syntax, without a file: "start,event=cpu,interval=10ms".
std::string agentOptions(const RecordingOptions& options);

// As the agent will see them. Throws UsageError.
AgentOptions parseRecording(const RecordingOptions& options);

// "CPU every 10 ms", "CPU every 10 ms and page-faults"
std::string describeEvents(const RecordingOptions& options);

}  // namespace jloupe::tool
