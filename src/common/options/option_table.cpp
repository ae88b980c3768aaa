#include "common/options/option_table.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <limits>

#include "common/events/label_keys.h"
#include "common/options/file_pattern.h"
#include "common/options/push_settings.h"
#include "common/options/quantities.h"
#include "common/os/text_parts.h"

namespace jloupe {
namespace {

using namespace std::chrono_literals;
using Action = AgentOptions::Action;
using Comma = Flag::Comma;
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

// The last one counts, as in async-profiler.
void setFormat(AgentOptions& options, const Format& format) {
  options.output.format = &format;
  options.output.opens_on_tree = false;
}

void setFormatOfWord(AgentOptions& options, Value word) {
  setFormat(options, *std::ranges::find(kFormats, word, &Format::word));
}

void setTree(AgentOptions& options, Value /*none*/) {
  setFormat(options, formatNamed("html"));
  options.output.opens_on_tree = true;
}

template <std::optional<int> OutputOptions::*kRows>
void setTextRows(AgentOptions& options, Value value) {
  setFormat(options, formatNamed("text"));
  const int rows = value.empty() ? 0 : parseInteger(value, 0, std::numeric_limits<int>::max());
  options.output.*kRows = rows == 0 && !value.empty() ? std::nullopt : std::optional(rows);
}

void setNarrowestBox(AgentOptions& options, Value value) {
  options::parsePercent(value);
  options.output.min_width = value;
}

// jloupe has one way to walk native frames, which async-profiler's modes all ask for.
void setNativeFrames(AgentOptions& options, Value mode) {
  constexpr auto kModes = std::to_array<Value>({"", "fp", "dwarf", "lbr", "vm", "vmx", "no"});
  if (std::ranges::count(kModes, mode) == 0) throw OptionError("use no, fp, dwarf, vm or vmx");
  options.output.is_java_only = mode == "no";
}

void setLogLevel(AgentOptions& options, Value name) {
  constexpr auto kLevels =
      std::to_array<std::pair<const char*, LogLevel>>({{"trace", LogLevel::Info},
                                                       {"debug", LogLevel::Info},
                                                       {"info", LogLevel::Info},
                                                       {"warn", LogLevel::Warning},
                                                       {"error", LogLevel::Error},
                                                       {"none", LogLevel::None}});
  for (const auto& [word, level] : kLevels) {
    if (strcasecmp(word, std::string(name).c_str()) != 0) continue;
    options.log.level = level;
    return;
  }
  throw OptionError("use debug, info, warn, error or none");
}

// async-profiler's launcher turns the commas of `120-127,132` into semicolons.
void setThreadFilter(AgentOptions& options, Value ids) {
  constexpr int kLargestId = std::numeric_limits<int>::max();
  options.filters_threads |= ids.empty();
  while (!ids.empty()) {
    const Value range = ids.substr(0, ids.find_first_of(";+"));
    const int first = parseInteger(range.substr(0, range.find('-')), 0, kLargestId);
    options.wall_threads.push_back(
        {first, parseInteger(range.substr(range.find('-') + 1), first, kLargestId)});
    ids.remove_prefix(std::min(ids.size(), range.size() + 1));
  }
}

// async-profiler writes packages with slashes.
std::string framesLike(Value pattern) {
  std::string glob(pattern);
  std::ranges::replace(glob, '/', '.');
  return glob;
}

std::chrono::nanoseconds parseInterval(Value value) {
  const std::chrono::nanoseconds interval = options::parseShortTime(value);
  if (interval == 0ns) throw OptionError("give a time above 0");
  if (interval < AgentOptions::kShortestInterval) {
    const bool is_bare = value.find_first_not_of("0123456789.") == Value::npos;
    throw OptionError(std::string("give at least 100us") +
                      (is_bare ? ". A number without a unit is nanoseconds" : ""));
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
  if (kind == EventSetting::Kind::Threshold) return options::parseShortTime(value).count();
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

void addEvents(AgentOptions& options, Value list) {
  for (const std::string_view name : partsOf(list, '+')) addEvent(options, name);
}

void setCounted(AgentOptions& options, Value list) {
  options.counted.clear();
  for (const std::string_view name : partsOf(list, '+'))
    options.counted.push_back(parsePerfEvent(name));
}

void setPeriod(AgentOptions& options, Value value) {
  options.interval = parseInterval(value);
  for (ChosenEvent& event : options.events) {
    if (event.kind->setting.follows_interval) event.setting = options.interval.count();
  }
}

// As in async-profiler, it is in the unit of the event where there is just one.
void setInterval(AgentOptions& options, Value value) {
  if (options.followsInterval()) return setPeriod(options, value);
  const bool has_time_unit = value.ends_with('s');
  for (const ChosenEvent& event : options.events) {
    const EventSetting& setting = event.kind->setting;
    if (!options.perf_events.empty() || setting.kind == EventSetting::Kind::None) continue;
    if (setting.kind != EventSetting::Kind::Size || !has_time_unit) {
      return tune(options, setting, value);
    }
  }
  if (!has_time_unit && options.perf_events.size() == 1) {
    PerfEvent& event = options.perf_events.front();
    if (!event.kind.is_time) {
      event = parsePerfEvent(event.name + ":" + std::to_string(options::parseCount(value)));
      return;
    }
  }
  setPeriod(options, value);
}

void setClock(AgentOptions& options, Value value) {
  for (const ClockChoice clock :
       {ClockChoice::Perf, ClockChoice::PerfUser, ClockChoice::Random, ClockChoice::Timer}) {
    if (value != nameOf(clock)) continue;
    options.clock = clock;
    return;
  }
  throw OptionError("use random, perf, perf-user or timer");
}

// The file is written once a second, and %t tells only seconds apart.
std::chrono::nanoseconds parseFilePeriod(Value value) {
  const std::chrono::nanoseconds period = parseTime(value, 1s);
  if (period < 1s) throw OptionError("give 1s or more");
  return period;
}

void setTimeout(AgentOptions& options, Value value) {
  options.timeout = TimeOfDay::isMeantBy(value)
                        ? TimeOfDay(value).waitFrom(std::chrono::system_clock::now())
                        : parseTime(value, 1s);
}

void setLoop(AgentOptions& options, Value value) {
  options.loop_time.reset();
  if (TimeOfDay::isMeantBy(value)) options.loop_time.emplace(value);
  options.loop = options.loop_time ? options.loop_time->period() : parseFilePeriod(value);
}

std::string checkedPattern(Value value) {
  const FilePattern pattern(value);
  return std::string(value);
}

void addLabel(AgentOptions& options, Value value) {
  const std::string text = FilePattern(value).expand(0, std::time(nullptr));
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw OptionError("give a key, then = and a value, such as region=eu");
  }
  const std::string key = text.substr(0, equals);
  if (std::ranges::count(kBuiltInLabelKeys, key) > 0) {
    throw OptionError("jloupe sets the label \"" + key + "\" itself. Choose another key");
  }
  for (const auto& [old_key, old_value] : options.labels) {
    if (old_key == key)
      throw OptionError("the key \"" + key + "\" has a value already. Give it once");
  }
  if (!hasRoomForLabel(options, text.size())) {
    throw OptionError("keep the labels under 4,096 bytes in all");
  }
  options.labels.emplace_back(key, text.substr(equals + 1));
}

// async-profiler may end it in the least duration to record, such as `:10ms`. jloupe counts all
// spans, and keeps the slow ones first.
void addTraced(AgentOptions& options, Value value) {
  if (const std::size_t colon = value.rfind(':');
      colon != Value::npos && value.find_first_of("0123456789", colon) == colon + 1) {
    options::parseShortTime(value.substr(colon + 1));
    value = value.substr(0, colon);
  }
  const Value pattern = value.substr(0, value.find('('));
  if (pattern.empty()) throw OptionError("name a class or a method, such as com.acme.Shop.buy");
  options.traced.push_back(
      {.pattern = std::string(pattern), .descriptor = std::string(value.substr(pattern.size()))});
  choose(options, *findEventKind(kTraceEvent));
}

// async-profiler's `ttsp` shows only the time to reach safepoints, unless it has `nostop`.
void addTimeToSafepoint(AgentOptions& options, Value value) {
  if (!value.empty() && value != "nostop") throw OptionError("write ttsp with no value");
  const EventKind& kind = *findEventKind(kSafepointsEvent);
  choose(options, kind);
  if (value.empty()) options.output.event = &kind;
}

constexpr auto kTable = std::to_array<Option>({
    {"start", "", setAction<Action::Start>},
    {"resume", "", setAction<Action::Resume>},
    {"stop", "", setAction<Action::Stop>},
    {"dump", "", setAction<Action::Dump>},
    {"status", "", setAction<Action::Status>},
    {"check", "", setAction<Action::Check>},
    {"totals", "", setAction<Action::Totals>},
    {"metrics", "", setAction<Action::Metrics>},
    {"list", "", setAction<Action::List>},
    {"version", "", setAction<Action::Version>},
    {"counters", "", [](AgentOptions& o, Value) { o.counters = true; }},
    {"timeout", "TIME", setTimeout, {.name = "duration", .letter = 'd', .help = "Stop recording after this long. The program runs on"}},
    {"event", "EVENT", addEvents, {.name = "event", .letter = 'e', .help = "One of the events below, or several. The first by default", .comma = Comma::Separator, .repeats = true}},
    {"cpu", "", addEvents},
    {"interval", "TIME", setInterval, {.name = "interval", .letter = 'i', .needs_unit = true}},
    {"period", "TIME", setPeriod},
    {"countonly", "EVENTS", setCounted},
    {"livegc", "", [](AgentOptions& o, Value) { o.forces_collection = true; }, {.name = "live-gc", .help = "End a recording of live objects with a full collection. It pauses the JVM"}},
    {"nofree", "", [](AgentOptions& o, Value) { o.follows_frees = false; }},
    {"ttsp", "[nostop]", addTimeToSafepoint},
    {"jfrsync", "[SETTINGS]", [](AgentOptions& o, Value v) { o.jdk_settings = v.empty() ? "default" : v; }, {.name = "jfr-sync", .help = "Add the JDK's own events, with the settings default, profile or a .jfc file"}},
    {"thread", "GLOB", [](AgentOptions& o, Value v) { o.threads.emplace_back(v); }, {.name = "thread", .help = "Record only the threads with such a name", .comma = Comma::Wildcard, .repeats = true}},
    {"filter", "[IDS]", setThreadFilter},
    {"clock", "CLOCK", setClock, {.name = "clock", .help = "random, perf, perf-user or timer. By default the best that works"}},
    {"alluser", "", [](AgentOptions& o, Value) { o.clock = o.clock.value_or(ClockChoice::PerfUser); }},
    {"jstackdepth", "N",
     [](AgentOptions& o, Value v) {
       o.max_depth = parseInteger(v, 1, AgentOptions::kLargestDepth);
     }, {.name = "depth", .help = "The most frames in a stack", .usual = AgentOptions::kUsualDepth}},
    {"signal", "N", setSignal},
    {"codelimit", "SIZE", [](AgentOptions& o, Value v) { o.code_budget = parseSize(v); }, {.name = "code-limit", .help = "The most machine code to keep", .usual = AgentOptions::kUsualCodeBudget}},
    {"nocode", "", [](AgentOptions& o, Value) { o.code_budget = 0; }, {.name = "no-code", .help = "Keep no machine code, so `annotate` shows no assembly"}},
    {"nojit", "", [](AgentOptions& o, Value) { o.explains_jit = false; }, {.name = "no-jit", .help = "Leave out the JIT compiler's reasons"}},
    {"recompile", "", [](AgentOptions& o, Value) { o.recompile = true; }, {.name = "recompile", .help = "Have a running JVM compile its old code again, for exact lines. It slows meanwhile"}},
    {"keeparguments", "", [](AgentOptions& o, Value) { o.keeps_arguments = true; }, {.name = "keep-arguments", .help = "Keep the program's arguments and the values of properties, secrets included"}},
    {"label", "KEY=VALUE", addLabel, {.name = "label", .help = "Put a label on the whole recording", .repeats = true}},
    {"trace", "GLOB", addTraced, {.name = "trace", .help = "Make each call of these methods a span", .comma = Comma::Separator, .repeats = true}},
    {"callsin", "GLOB", [](AgentOptions& o, Value v) { o.calls.included.emplace_back(v); }, {.name = "calls-in", .help = "Count these classes or methods: all but the JDK's by default", .comma = Comma::Separator, .repeats = true, .implies_calls = true}},
    {"callsskip", "GLOB", [](AgentOptions& o, Value v) { o.calls.excluded.emplace_back(v); }, {.name = "calls-skip", .help = "Do not count these classes or methods", .comma = Comma::Separator, .repeats = true, .implies_calls = true}},
    {"loader", "GLOB", [](AgentOptions& o, Value v) { o.calls.loaders.emplace_back(v); }, {.name = "loader", .help = "Count only in loaders of this class, superclass or name", .comma = Comma::Separator, .repeats = true, .implies_calls = true}},
    {"callnodes", "N",
     [](AgentOptions& o, Value v) {
       o.calls.node_budget = parseInteger(v, 1, CallOptions::kLargestBudget);
     }, {.name = "call-nodes", .help = "The most nodes in the call trees", .usual = CallOptions::kUsualBudget, .implies_calls = true}},
    {"countallocations", "", [](AgentOptions& o, Value) { o.calls.counts_allocations = true; }, {.name = "count-allocations", .help = "Count every object that the counted methods allocate", .implies_calls = true}},
    {"runningloops", "", [](AgentOptions& o, Value) { o.calls.changes_running_loops = true; }, {.name = "calls-in-loops", .help = "Count a class that is running a loop too. That loop stays slow until it ends", .implies_calls = true}},
    {"file", "PATH",
     [](AgentOptions& o, Value v) {
       o.file = checkedPattern(v);
       o.has_file = true;
     }},
    {"tree", "", setTree},
    {"flat", "[N]", setTextRows<&OutputOptions::flat_rows>},
    {"traces", "[N]", setTextRows<&OutputOptions::trace_rows>},
    {"reverse", "", [](AgentOptions& o, Value) { o.output.is_reversed = true; }},
    {"inverted", "", [](AgentOptions& o, Value) { o.output.is_inverted = true; }},
    {"title", "TEXT", [](AgentOptions& o, Value v) { o.output.title = v; }},
    {"minwidth", "PERCENT", setNarrowestBox},
    {"simple", "", [](AgentOptions& o, Value) { o.output.has_simple_names = true; }},
    {"sig", "", [](AgentOptions& o, Value) { o.output.has_signatures = true; }},
    {"lib", "", [](AgentOptions& o, Value) { o.output.has_libraries = true; }},
    {"cstack", "[MODE]", setNativeFrames},
    {"threads", "", [](AgentOptions& o, Value) { o.output.has_threads = true; }},
    {"ann", "", [](AgentOptions& o, Value) { o.output.has_kinds = true; }},
    {"samples", "", [](AgentOptions& o, Value) { o.output.counts_values = false; }},
    {"total", "", [](AgentOptions& o, Value) { o.output.counts_values = true; }},
    {"include", "GLOB",
     [](AgentOptions& o, Value v) { o.output.included.push_back(framesLike(v)); }},
    {"exclude", "GLOB",
     [](AgentOptions& o, Value v) { o.output.excluded.push_back(framesLike(v)); }},
    {"log", "PATH", [](AgentOptions& o, Value v) { o.log.path = v; }},
    {"loglevel", "LEVEL", setLogLevel},
    {"quiet", "", [](AgentOptions& o, Value) { o.log.is_quiet = true; }},
    {"shared", "", [](AgentOptions& o, Value) { o.shared = true; }},
    {"manifest", "PATH", [](AgentOptions& o, Value v) { o.manifest = checkedPattern(v); }},
    {"loop", "TIME", setLoop},
    {"push", "URL", [](AgentOptions& o, Value v) { o.push_url = checkedPushUrl(v); }},
    {"maxtotal", "SIZE", [](AgentOptions& o, Value v) { o.max_total = parseSize(v); }},
    {"chunksize", "SIZE", [](AgentOptions& o, Value v) { o.chunk_size = parseSize(v); }},
    {"chunktime", "TIME", [](AgentOptions& o, Value v) { o.chunk_time = parseFilePeriod(v); }},
});

std::vector<Option>::iterator rowOf(std::vector<Option>& table, std::string_view word) {
  return std::ranges::find(table, word, &Option::word);
}

// An event with a setting is a word of the agent's, and so is the setting's option. The option is
// also the tool's flag.
void addRowsOf(const EventKind& kind, std::vector<Option>& table) {
  const EventSetting& setting = kind.setting;
  const bool is_size = setting.kind == EventSetting::Kind::Size;
  const Flag flag{.name = setting.option,
                  .help = setting.help,
                  .usual = setting.follows_interval ? 0 : setting.usual,
                  .needs_unit = !is_size};
  const auto add = [&](const Option& row) { table.insert(rowOf(table, "livegc"), row); };
  if (setting.kind == EventSetting::Kind::None) {
    const bool is_taken = rowOf(table, kind.name) != table.end();
    return add({.word = is_taken ? "" : kind.name, .flag = flag, .event = &kind});
  }
  if (setting.option == "interval") {
    rowOf(table, setting.option)->flag.help = setting.help;
    rowOf(table, setting.option)->flag.usual = setting.usual;
    return;
  }
  for (const std::string_view word : {kind.name, setting.option}) {
    if (rowOf(table, word) != table.end()) continue;
    add({.word = word,
         .value = is_size ? "[SIZE]" : "[TIME]",
         .flag = word == setting.option ? flag : Flag(),
         .event = &kind});
  }
}

}  // namespace

void Option::apply(AgentOptions& options, std::string_view text) const {
  if (event == nullptr) return parse(options, value.empty() ? word : text);
  choose(options, *event);
  if (!text.empty()) tune(options, event->setting, text);
}

bool hasRoomForLabel(const AgentOptions& options, std::size_t bytes) {
  constexpr std::size_t kMostBytes = 4096;  // Readers cut a longer string.
  for (const auto& [key, value] : options.labels) bytes += key.size() + value.size();
  return bytes <= kMostBytes;
}

std::vector<Option> optionTable() {
  std::vector<Option> table(kTable.begin(), kTable.end());
  for (const EventKind& kind : eventKinds()) {
    if (kind.can_be_chosen && !kind.setting.option.empty()) addRowsOf(kind, table);
  }
  for (const Format& format : kFormats) {
    if (format.word.empty()) continue;
    table.insert(rowOf(table, "tree"), {.word = format.word, .parse = setFormatOfWord});
  }
  return table;
}

}  // namespace jloupe
