#include "common/options/agent_options.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <limits>

#include "common/options/file_pattern.h"
#include "common/options/quantities.h"

namespace jloupe {
namespace {

using namespace std::chrono_literals;
using Action = AgentOptions::Action;
using Format = OutputOptions::Format;
using Value = std::string_view;
using options::parseInteger;
using options::parseSize;
using options::parseTime;

constexpr int kLastSignal = 64;

template <Action kAction>
void setAction(AgentOptions& options, Value /*none*/) {
  if (options.action != Action::None && options.action != kAction) {
    throw OptionError("give only one action, such as start, stop or dump");
  }
  options.action = kAction;
}

template <Format kFormat>
void setFormat(AgentOptions& options, Value /*none*/) {
  if (options.output.format != Format::ByExtension && options.output.format != kFormat) {
    throw OptionError("give only one format, such as jfr or collapsed");
  }
  options.output.format = kFormat;
}

template <std::optional<int> OutputOptions::*kRows>
void setTextRows(AgentOptions& options, Value value) {
  setFormat<Format::Text>(options, "");
  options.output.*kRows =
      value.empty() ? 0 : parseInteger(value, 0, std::numeric_limits<int>::max());
}

// async-profiler writes packages with slashes.
std::string framesLike(Value pattern) {
  std::string glob(pattern);
  std::ranges::replace(glob, '/', '.');
  return glob;
}

std::chrono::nanoseconds parseInterval(Value value) {
  const std::chrono::nanoseconds interval = parseTime(value, 1ns);
  if (interval < AgentOptions::kShortestInterval) {
    throw OptionError("give 100us or more. A number without a unit is nanoseconds");
  }
  return interval;
}

// The JVM installs its handlers for some of these only after the agent has loaded, and would then
// take each sample for an order to dump its threads or to exit.
void setSignal(AgentOptions& options, Value value) {
  constexpr std::array kOfTheJvm{SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP,
                                 SIGABRT, SIGBUS,  SIGFPE,  SIGSEGV, SIGUSR2,
                                 SIGPIPE, SIGTERM, SIGCHLD, SIGXFSZ, SIGSYS};
  options.signal = parseInteger(value, 0, kLastSignal);
  if (std::ranges::count(kOfTheJvm, options.signal) > 0) {
    throw OptionError("the JVM needs that signal. Leave the option out, or try signal=27");
  }
}

void setWall(AgentOptions& options, Value value) {
  options.wall_interval = value.empty() ? AgentOptions::kUsualWallInterval : parseInterval(value);
}

void setAllocationInterval(AgentOptions& options, Value value) {
  options.allocation_interval = parseSize(value);
  if (options.allocation_interval < 1024 || options.allocation_interval > 1 << 30) {
    throw OptionError("give a size from 1k to 1g");
  }
}

void setAlloc(AgentOptions& options, Value value) {
  options.samples_allocations = true;
  if (!value.empty()) setAllocationInterval(options, value);
}

void setLive(AgentOptions& options, Value value) {
  options.finds_live_objects = true;
  if (!value.empty()) setAllocationInterval(options, value);
}

void setLock(AgentOptions& options, Value value) {
  options.lock_threshold = AgentOptions::kUsualLockThreshold;
  if (!value.empty()) options.lock_threshold = value == "0" ? 0ns : parseTime(value, 1ns);
}

// Each is both an event and an option.
constexpr auto kSources = std::to_array<AgentOption>({{"wall", "[TIME]", setWall},
                                                      {"alloc", "[SIZE]", setAlloc},
                                                      {"live", "[SIZE]", setLive},
                                                      {"lock", "[TIME]", setLock}});

const AgentOption* findSource(std::string_view word) {
  const auto* source = std::ranges::find(kSources, word, &AgentOption::word);
  return source == kSources.end() ? nullptr : source;
}

void addEvent(AgentOptions& options, Value name) {
  if (const AgentOption* source = findSource(name)) return source->apply(options, "");
  if (name == "ctimer" || name == "itimer") options.clock = ClockChoice::Timer;
  if (name == "cpu" || name == "ctimer" || name == "itimer") {
    options.samples_cpu = true;
    return;
  }
  if (name == "counters") {
    options.counts_events = true;
    return;
  }
  if (name == "calls" || name == "counts") {
    options.calls.is_on = true;
    options.calls.is_timed |= name == "calls";
    return;
  }
  PerfEvent event = parsePerfEvent(name);
  std::erase_if(options.perf_events, [&](const PerfEvent& old) { return old.name == event.name; });
  if (options.perf_events.size() == PerfEvent::kMostAtOnce) {
    throw OptionError("give at most " + std::to_string(PerfEvent::kMostAtOnce) + " perf events");
  }
  options.perf_events.push_back(std::move(event));
}

// As in async-profiler, it is in the unit of the event where there is just one.
void setInterval(AgentOptions& options, Value value) {
  const bool is_timed = options.samples_cpu || options.wall_interval;
  const bool has_time_unit = value.ends_with('s');
  if (!is_timed && options.perf_events.empty()) {
    const bool is_memory = options.samples_allocations || options.finds_live_objects;
    if (is_memory && !has_time_unit) return setAllocationInterval(options, value);
    if (options.lock_threshold) return setLock(options, value);
  }
  if (!is_timed && !has_time_unit && options.perf_events.size() == 1) {
    PerfEvent& event = options.perf_events.front();
    if (!event.kind.is_time) {
      event = parsePerfEvent(event.name + ":" + std::to_string(parseSize(value)));
      return;
    }
  }
  options.interval = parseInterval(value);
  if (options.wall_interval) options.wall_interval = options.interval;
}

void setClock(AgentOptions& options, Value value) {
  for (const ClockChoice clock : {ClockChoice::Perf, ClockChoice::PerfUser, ClockChoice::Timer}) {
    if (value != nameOf(clock)) continue;
    options.clock = clock;
    return;
  }
  throw OptionError("use perf, perf-user or timer");
}

// The file is written once a second, and %t tells only seconds apart.
std::chrono::nanoseconds parsePeriod(Value value) {
  const std::chrono::nanoseconds period = parseTime(value, 1s);
  if (period < 1s) throw OptionError("give 1s or more");
  return period;
}

std::string checkedPattern(Value value) {
  const FilePattern pattern(value);
  return std::string(value);
}

constexpr auto kTable = std::to_array<AgentOption>({
    {"start", "", setAction<Action::Start>},
    {"resume", "", setAction<Action::Resume>},
    {"stop", "", setAction<Action::Stop>},
    {"dump", "", setAction<Action::Dump>},
    {"status", "", setAction<Action::Status>},
    {"check", "", setAction<Action::Check>},
    {"totals", "", setAction<Action::Totals>},
    {"list", "", setAction<Action::List>},
    {"version", "", setAction<Action::Version>},
    {"counters", "", [](AgentOptions& o, Value) { o.counters = true; }},
    {"event", "EVENT", setEvents},
    {"interval", "TIME", setInterval},
    kSources[0],
    kSources[1],
    kSources[2],
    kSources[3],
    {"livegc", "", [](AgentOptions& o, Value) { o.forces_collection = true; }},
    {"thread", "GLOB", [](AgentOptions& o, Value v) { o.threads.emplace_back(v); }},
    {"filter", "", [](AgentOptions& o, Value) { o.filters_threads = true; }},
    {"clock", "CLOCK", setClock},
    {"alluser", "", [](AgentOptions& o, Value) { o.clock = ClockChoice::PerfUser; }},
    {"jstackdepth", "N",
     [](AgentOptions& o, Value v) {
       o.max_depth = parseInteger(v, 1, AgentOptions::kLargestDepth);
     }},
    {"signal", "N", setSignal},
    {"codelimit", "SIZE", [](AgentOptions& o, Value v) { o.code_budget = parseSize(v); }},
    {"nocode", "", [](AgentOptions& o, Value) { o.code_budget = 0; }},
    {"recompile", "", [](AgentOptions& o, Value) { o.recompile = true; }},
    {"keeparguments", "", [](AgentOptions& o, Value) { o.keeps_arguments = true; }},
    {"callsin", "GLOB", [](AgentOptions& o, Value v) { o.calls.included.emplace_back(v); }},
    {"callsskip", "GLOB", [](AgentOptions& o, Value v) { o.calls.excluded.emplace_back(v); }},
    {"loader", "GLOB", [](AgentOptions& o, Value v) { o.calls.loaders.emplace_back(v); }},
    {"callnodes", "N",
     [](AgentOptions& o, Value v) {
       o.calls.node_budget = parseInteger(v, 1, CallOptions::kLargestBudget);
     }},
    {"countallocations", "", [](AgentOptions& o, Value) { o.calls.counts_allocations = true; }},
    {"runningloops", "", [](AgentOptions& o, Value) { o.calls.changes_running_loops = true; }},
    {"file", "PATH",
     [](AgentOptions& o, Value v) {
       o.file = checkedPattern(v);
       o.has_file = true;
     }},
    {"jfr", "", setFormat<Format::Jfr>},
    {"collapsed", "", setFormat<Format::Collapsed>},
    {"flamegraph", "", setFormat<Format::FlameGraph>},
    {"tree", "", setFormat<Format::Tree>},
    {"otlp", "", setFormat<Format::Otlp>},
    {"flat", "[N]", setTextRows<&OutputOptions::flat_rows>},
    {"traces", "[N]", setTextRows<&OutputOptions::trace_rows>},
    {"reverse", "", [](AgentOptions& o, Value) { o.output.is_reversed = true; }},
    {"threads", "", [](AgentOptions& o, Value) { o.output.has_threads = true; }},
    {"ann", "", [](AgentOptions& o, Value) { o.output.has_kinds = true; }},
    {"samples", "", [](AgentOptions& o, Value) { o.output.weight = "intervals"; }},
    {"total", "", [](AgentOptions& o, Value) { o.output.weight = "value"; }},
    {"include", "GLOB",
     [](AgentOptions& o, Value v) { o.output.included.push_back(framesLike(v)); }},
    {"exclude", "GLOB",
     [](AgentOptions& o, Value v) { o.output.excluded.push_back(framesLike(v)); }},
    {"shared", "", [](AgentOptions& o, Value) { o.shared = true; }},
    {"manifest", "PATH", [](AgentOptions& o, Value v) { o.manifest = checkedPattern(v); }},
    {"timeout", "TIME", [](AgentOptions& o, Value v) { o.timeout = parseTime(v, 1s); }},
    {"loop", "TIME", [](AgentOptions& o, Value v) { o.loop = parsePeriod(v); }},
    {"maxtotal", "SIZE", [](AgentOptions& o, Value v) { o.max_total = parseSize(v); }},
    {"chunksize", "SIZE", [](AgentOptions& o, Value v) { o.chunk_size = parseSize(v); }},
    {"chunktime", "TIME", [](AgentOptions& o, Value v) { o.chunk_time = parsePeriod(v); }},
});

// async-profiler's words that change only how its own output looks, or tune what jloupe lacks.
constexpr auto kIgnoredWords = std::to_array<std::string_view>(
    {"allkernel", "cstack", "dot", "framebuf", "inverted", "lib", "log", "loglevel", "memlimit",
     "minwidth", "norm", "quiet", "sig", "simple", "summary", "title", "width"});
// And those that would change what is measured.
constexpr auto kRefusedWords =
    std::to_array<std::string_view>({"all", "begin", "end", "jfrsync", "nativelock", "nativemem",
                                     "nofree", "nostop", "proc", "trace", "ttsp"});

std::string allWords() {
  std::string words;
  for (const AgentOption& option : kTable) words.append(words.empty() ? "" : ", ") += option.word;
  return words;
}

void applyItem(AgentOptions& options, std::string_view item) {
  const std::string word(item.substr(0, item.find('=')));
  Value value = item.substr(std::min(item.size(), word.size() + 1));
  const auto* option = std::ranges::find(kTable, word, &AgentOption::word);
  if (std::ranges::count(kIgnoredWords, word) > 0) return;
  if (std::ranges::count(kRefusedWords, word) > 0) {
    throw OptionError("jloupe does not have async-profiler's \"" + word + "\". Leave it out");
  }
  if (option == kTable.end()) {
    throw OptionError("there is no option \"" + word + "\". Use " + allWords());
  }
  try {
    if (option->value.empty()) {
      // JMH writes a switch as word=true.
      if (item != word && value != "true") throw OptionError("write " + word + " with no value");
    } else if (option->value.starts_with('[')) {
      if (value == "true") value = "";
    } else if (value.empty()) {
      throw OptionError("write " + word + "=" + std::string(option->value));
    }
    option->apply(options, value);
  } catch (const OptionError& error) {
    throw OptionError("bad option \"" + std::string(item) + "\": " + error.what());
  }
}

// JMH passes a folder's name as it is, commas and all. No option's word holds a slash.
std::string_view firstItem(std::string_view text) {
  std::size_t end = text.find(',');
  if (!text.starts_with("file=")) return text.substr(0, end);
  for (std::size_t comma = end; comma != std::string_view::npos;) {
    const std::size_t next = text.find(',', comma + 1);
    const std::string_view part = text.substr(0, next).substr(comma + 1);
    const std::string_view word = part.substr(0, part.find('='));
    if (std::ranges::count(kTable, word, &AgentOption::word) +
            std::ranges::count(kIgnoredWords, word) >
        0)
      break;
    if (part.find('/') != std::string_view::npos) end = next;
    comma = next;
  }
  return text.substr(0, end);
}

// What `interval` means depends on the events, and an event's own value overrides it.
int turnOf(std::string_view item) {
  if (item.starts_with("event=")) return 0;
  if (findSource(item) != nullptr) return 1;
  return item.starts_with("interval=") ? 2 : 3;
}

void checkCombination(const AgentOptions& options) {
  if (!options.calls.is_on && options.calls != CallOptions()) {
    throw OptionError("the options for exact calls need event=calls or event=counts");
  }
  if (options.loop && !FilePattern(options.file).varies()) {
    throw OptionError(
        "with loop, each file would overwrite the one before. Put %t or %n in its name, such as "
        "file=profile-%t.jfr");
  }
  if (options.max_total && !options.loop) {
    throw OptionError("maxtotal deletes the oldest files of a loop. Add one, such as loop=1h");
  }
}

}  // namespace

std::span<const AgentOption> agentOptionTable() {
  return kTable;
}

void setEvents(AgentOptions& options, std::string_view list) {
  options.samples_cpu = false;
  options.perf_events.clear();
  options.calls.is_on = options.calls.is_timed = false;
  options.samples_allocations = options.finds_live_objects = options.counts_events = false;
  options.wall_interval = options.lock_threshold = std::nullopt;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find('+', start), list.size());
    addEvent(options, list.substr(start, end - start));
    start = end + 1;
  }
}

AgentOptions parseAgentOptions(std::string_view text) {
  AgentOptions options;
  std::vector<std::string_view> items;
  while (!text.empty()) {
    const std::string_view item = firstItem(text);
    if (!item.empty()) items.push_back(item);
    if (findSource(item.substr(0, item.find('='))) != nullptr) options.samples_cpu = false;
    text.remove_prefix(std::min(text.size(), item.size() + 1));
  }
  std::ranges::stable_sort(items, {}, turnOf);
  for (const std::string_view item : items) applyItem(options, item);
  checkCombination(options);
  return options;
}

std::vector<std::string> AgentOptions::events() const {
  std::vector<std::string> names;
  if (samples_cpu) names.emplace_back("cpu");
  for (const PerfEvent& event : perf_events) names.push_back(event.name);
  if (wall_interval) names.emplace_back("wall");
  if (samples_allocations) names.emplace_back("alloc");
  if (finds_live_objects) names.emplace_back("live");
  if (lock_threshold) names.emplace_back("lock");
  if (calls.is_on) names.emplace_back(calls.event());
  if (counts_events) names.emplace_back("counters");
  return names;
}

}  // namespace jloupe
