#include "tool/launch/agent.h"

#include <fmt/format.h>

#include <algorithm>

#include "tool/profile/errors.h"

namespace jloupe::tool {
namespace {

std::string callOptions(const CallOptions& calls) {
  std::string text;
  const auto addGlobs = [&](std::string_view word, const std::vector<std::string>& globs) {
    for (const std::string& glob : globs) text += fmt::format(",{}={}", word, glob);
  };
  addGlobs("callsin", calls.included);
  addGlobs("callsskip", calls.excluded);
  addGlobs("loader", calls.loaders);
  if (calls.node_budget != CallOptions().node_budget) {
    text += fmt::format(",callnodes={}", calls.node_budget);
  }
  if (calls.counts_allocations) text += ",countallocations";
  if (calls.changes_running_loops) text += ",runningloops";
  return text;
}

std::string sourceOptions(const RecordingOptions& options) {
  const auto has = [&](const char* event) { return std::ranges::count(options.events, event) > 0; };
  std::string text;
  if (options.wall_interval) text += ",wall=" + formatExactly(*options.wall_interval);
  if (options.allocation_interval) {
    text += fmt::format(",{}={}", has("live") ? "live" : "alloc", *options.allocation_interval);
  }
  // Alone, `lock` would take the interval for its threshold.
  if (options.lock_threshold || has("lock")) {
    text += fmt::format(
        ",lock={}",
        options.lock_threshold.value_or(Duration(findEventKind(kLockEvent)->setting.usual))
            .count());
  }
  if (options.forces_collection) text += ",livegc";
  for (std::string glob : options.threads) {
    std::ranges::replace(glob, ',', '?');  // It would end the option.
    text += ",thread=" + glob;
  }
  return text;
}

}  // namespace

std::string agentOptions(const RecordingOptions& options) {
  std::string text = "start,event=";
  const char* usual = options.calls == CallOptions() ? "cpu" : "calls";
  text += options.events.empty() ? usual : fmt::to_string(fmt::join(options.events, "+"));
  if (options.counts_events) text += "+counters";
  text += ",interval=" + formatExactly(options.interval) + sourceOptions(options);
  if (options.duration) text += ",timeout=" + formatExactly(*options.duration);
  if (options.depth) text += fmt::format(",jstackdepth={}", *options.depth);
  if (!options.clock.empty()) text += ",clock=" + options.clock;
  if (options.code_limit == 0) text += ",nocode";
  if (options.code_limit > 0) text += fmt::format(",codelimit={}", *options.code_limit);
  if (options.keeps_arguments) text += ",keeparguments";
  return text + callOptions(options.calls);
}

AgentOptions parseRecording(const RecordingOptions& options) {
  try {
    return parseAgentOptions(agentOptions(options));
  } catch (const OptionError& error) {
    throw UsageError(std::string(error.what()) + ".");
  }
}

std::string describeEvents(const RecordingOptions& options) {
  const AgentOptions parsed = parseRecording(options);
  std::vector<std::string> names;
  if (parsed.has(kCpuEvent)) names.push_back("CPU every " + formatDuration(options.interval));
  for (const PerfEvent& event : parsed.perf_events) names.push_back(event.name);
  if (parsed.has(kWallEvent))
    names.push_back("wall time every " + formatDuration(Duration(parsed.settingOf(kWallEvent))));
  if (parsed.has(kAllocEvent)) names.emplace_back("allocations");
  if (parsed.has(kLiveEvent)) {
    names.emplace_back(parsed.forces_collection ? "live objects (with a full collection at the end)"
                                                : "live objects");
  }
  if (parsed.has(kLockEvent)) names.emplace_back("locks");
  if (parsed.has(kCountersEvent)) names.emplace_back("counters");
  if (parsed.callsEvent() != nullptr)
    names.emplace_back(parsed.calls.is_timed ? "every call" : "call counts");
  return fmt::to_string(fmt::join(names, " and "));
}

}  // namespace jloupe::tool
