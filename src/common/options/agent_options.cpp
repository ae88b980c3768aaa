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

std::uint64_t parseSetting(EventSetting::Kind kind, Value value) {
  if (kind == EventSetting::Kind::Interval) return parseInterval(value).count();
  if (kind == EventSetting::Kind::Threshold)
    return value == "0" ? 0 : parseTime(value, 1ns).count();
  const std::uint64_t size = parseSize(value);
  if (size < 1024 || size > 1 << 30) throw OptionError("give a size from 1k to 1g");
  return size;
}

void tune(AgentOptions& options, const EventSetting& setting, Value value) {
  for (ChosenEvent& event : options.events) {
    if (event.kind->setting.option == setting.option)
      event.setting = parseSetting(setting.kind, value);
  }
}

void choose(AgentOptions& options, const EventKind& kind) {
  if (options.has(kind.name)) return;
  if (kind.setting.takes_call_options) {
    if (options.calls.is_timed) return;  // Timed calls are counted too.
    options.calls.is_timed = kind.unit == Unit::Nanoseconds;
    std::erase_if(options.events, [](auto& old) { return old.kind->setting.takes_call_options; });
  }
  ChosenEvent added{.kind = &kind, .setting = kind.setting.usual};
  for (const ChosenEvent& old : options.events) {
    if (old.kind->setting.option == kind.setting.option) added.setting = old.setting;
  }
  options.events.insert(std::ranges::upper_bound(options.events, &kind, {}, &ChosenEvent::kind),
                        added);
}

void addEvent(AgentOptions& options, Value name) {
  if (name == "ctimer" || name == "itimer") {
    options.clock = ClockChoice::Timer;
    name = kCpuEvent;
  }
  const EventKind* kind = findEventKind(name);
  if (kind != nullptr && kind->can_be_chosen) return choose(options, *kind);
  PerfEvent event = parsePerfEvent(name);
  std::erase_if(options.perf_events, [&](const PerfEvent& old) { return old.name == event.name; });
  if (options.perf_events.size() == PerfEvent::kMostAtOnce) {
    throw OptionError("give at most " + std::to_string(PerfEvent::kMostAtOnce) + " perf events");
  }
  options.perf_events.push_back(std::move(event));
}

// As in async-profiler, it is in the unit of the event where there is just one.
void setInterval(AgentOptions& options, Value value) {
  const auto follows = [](const ChosenEvent& event) {
    return event.kind->setting.follows_interval;
  };
  const bool is_timed = std::ranges::any_of(options.events, follows);
  const bool has_time_unit = value.ends_with('s');
  if (!is_timed && options.perf_events.empty()) {
    for (const ChosenEvent& event : options.events) {
      const EventSetting& setting = event.kind->setting;
      if (setting.kind == EventSetting::Kind::None) continue;
      if (setting.kind != EventSetting::Kind::Size || !has_time_unit)
        return tune(options, setting, value);
    }
  }
  if (!is_timed && !has_time_unit && options.perf_events.size() == 1) {
    PerfEvent& event = options.perf_events.front();
    if (!event.kind.is_time) {
      event = parsePerfEvent(event.name + ":" + std::to_string(parseSize(value)));
      return;
    }
  }
  options.interval = parseInterval(value);
  for (ChosenEvent& event : options.events) {
    if (follows(event)) event.setting = options.interval.count();
  }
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

void addLabel(AgentOptions& options, Value value) {
  const std::size_t equals = value.find('=');
  if (equals == 0 || equals == Value::npos) throw OptionError("give a key, = and a value");
  options.labels.emplace_back(value.substr(0, equals), value.substr(equals + 1));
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
    {"label", "KEY=VALUE", addLabel},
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
  for (const AgentOption& option : agentOptionTable())
    words.append(words.empty() ? "" : ", ") += option.word;
  return words;
}

void applyItem(AgentOptions& options, std::string_view item) {
  const std::string word(item.substr(0, item.find('=')));
  Value value = item.substr(std::min(item.size(), word.size() + 1));
  const std::vector<AgentOption> table = agentOptionTable();
  const auto option = std::ranges::find(table, word, &AgentOption::word);
  if (std::ranges::count(kIgnoredWords, word) > 0) return;
  if (std::ranges::count(kRefusedWords, word) > 0) {
    throw OptionError("jloupe does not have async-profiler's \"" + word + "\". Leave it out");
  }
  if (option == table.end()) {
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
    if (option->event == nullptr) return option->apply(options, value);
    choose(options, *option->event);
    if (!value.empty()) tune(options, option->event->setting, value);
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
    if (std::ranges::count(agentOptionTable(), word, &AgentOption::word) +
            std::ranges::count(kIgnoredWords, word) >
        0)
      break;
    if (part.find('/') != std::string_view::npos) end = next;
    comma = next;
  }
  return text.substr(0, end);
}

bool addsEvent(std::string_view word) {
  return std::ranges::any_of(agentOptionTable(), [&](const AgentOption& option) {
    return option.event != nullptr && option.word == word;
  });
}

// What `interval` means depends on the events, and an event's own value overrides it.
int turnOf(std::string_view item) {
  if (item.starts_with("event=")) return 0;
  if (addsEvent(item)) return 1;
  return item.starts_with("interval=") ? 2 : 3;
}

void checkCombination(const AgentOptions& options) {
  if (options.callsEvent() == nullptr && options.calls != CallOptions()) {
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

std::vector<AgentOption> agentOptionTable() {
  std::vector<AgentOption> table(kTable.begin(), kTable.end());
  auto place = std::ranges::find(table, "livegc", &AgentOption::word);
  for (const EventKind& kind : eventKinds()) {
    const EventSetting& setting = kind.setting;
    if (!kind.can_be_chosen || setting.kind == EventSetting::Kind::None ||
        setting.option == "interval")
      continue;
    for (const std::string_view word : {kind.name, setting.option}) {
      if (std::ranges::count(table, word, &AgentOption::word) > 0) continue;
      const char* value = setting.kind == EventSetting::Kind::Size ? "[SIZE]" : "[TIME]";
      place = table.insert(place, {.word = word, .value = value, .event = &kind}) + 1;
    }
  }
  return table;
}

void setEvents(AgentOptions& options, std::string_view list) {
  options.events.clear();
  options.perf_events.clear();
  options.calls.is_timed = false;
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
    if (addsEvent(item.substr(0, item.find('=')))) options.events.clear();
    text.remove_prefix(std::min(text.size(), item.size() + 1));
  }
  std::ranges::stable_sort(items, {}, turnOf);
  for (const std::string_view item : items) applyItem(options, item);
  checkCombination(options);
  return options;
}

bool AgentOptions::has(std::string_view event) const {
  return std::ranges::count(events, findEventKind(event), &ChosenEvent::kind) > 0;
}

std::uint64_t AgentOptions::settingOf(std::string_view event) const {
  const auto chosen = std::ranges::find(events, findEventKind(event), &ChosenEvent::kind);
  return chosen == events.end() ? 0 : chosen->setting;
}

const EventKind* AgentOptions::callsEvent() const {
  for (const ChosenEvent& event : events) {
    if (event.kind->setting.takes_call_options) return event.kind;
  }
  return nullptr;
}

std::vector<std::string> AgentOptions::eventNames() const {
  std::vector<std::string> names;
  names.reserve(events.size() + perf_events.size());
  for (const ChosenEvent& event : events) names.emplace_back(event.kind->name);
  // Perf events rank after the usual event, and before all others.
  auto place = names.begin() + (has(usualEvent().kind->name) ? 1 : 0);
  for (const PerfEvent& event : perf_events) place = names.insert(place, event.name) + 1;
  return names;
}

}  // namespace jloupe
