#include "common/options/agent_options.h"

#include <algorithm>

#include "common/events/label_keys.h"
#include "common/options/async_profiler_words.h"
#include "common/options/file_pattern.h"
#include "common/options/option_table.h"
#include "common/options/push_settings.h"

namespace jloupe {
namespace {

using Table = std::span<const Option>;

std::string_view wordOf(std::string_view item) {
  return item.substr(0, item.find('='));
}

const Option* findOption(Table table, std::string_view word) {
  const auto option = std::ranges::find(table, word, &Option::word);
  return word.empty() || option == table.end() ? nullptr : &*option;
}

bool addsEvent(Table table, std::string_view word) {
  const Option* option = findOption(table, word);
  return option != nullptr && option->event != nullptr;
}

std::string allWords(Table table) {
  std::string words;
  for (const Option& option : table) {
    if (!option.word.empty()) words.append(words.empty() ? "" : ", ") += option.word;
  }
  return words;
}

void applyItem(Table table, AgentOptions& options, const OptionItem& item) {
  const std::string word(item.word());
  std::string value = item.text.substr(std::min(item.text.size(), word.size() + 1));
  const Option* option = findOption(table, word);
  if (option == nullptr) {
    throw OptionError("there is no option \"" + word + "\". Use " + allWords(table) +
                      ". In a path or a label, write a comma as %c");
  }
  try {
    if (option->value.empty()) {
      // JMH writes a switch as word=true.
      if (item.text != word && value != "true")
        throw OptionError("write " + word + " with no value");
    } else if (option->value.starts_with('[')) {
      if (value == "true") value.clear();
    } else if (value.empty()) {
      throw OptionError("write " + word + "=" + std::string(option->value));
    }
    option->apply(options, value);
  } catch (const OptionError& error) {
    throw badOption(item.typed, error.what());
  }
}

// JMH passes a folder's name as it is, commas and all. No option's word holds a slash.
std::string_view firstFileItem(Table table, std::string_view text) {
  std::size_t end = text.find(',');
  for (std::size_t comma = end; comma != std::string_view::npos;) {
    const std::size_t next = text.find(',', comma + 1);
    const std::string_view part = text.substr(0, next).substr(comma + 1);
    const std::string_view word = wordOf(part);
    if (findOption(table, word) != nullptr || isWordOfAsyncProfiler(word)) break;
    if (part.find('/') != std::string_view::npos) end = next;
    comma = next;
  }
  return text.substr(0, end);
}

// A password may have commas. Its parts must not become words that a message repeats.
std::string_view firstUrlItem(Table table, std::string_view text) {
  std::size_t end = text.find(',');
  for (std::size_t comma = end; comma != std::string_view::npos;) {
    const std::size_t next = text.find(',', comma + 1);
    const std::string_view part = text.substr(0, next).substr(comma + 1);
    if (part.find('@') != std::string_view::npos && findOption(table, wordOf(part)) == nullptr) {
      end = next;
    }
    comma = next;
  }
  return text.substr(0, end);
}

std::string_view firstItem(Table table, std::string_view text) {
  if (text.starts_with("file=")) return firstFileItem(table, text);
  return text.starts_with("push=") ? firstUrlItem(table, text) : text.substr(0, text.find(','));
}

std::vector<OptionItem> splitItems(Table table, std::string_view text) {
  std::vector<OptionItem> items;
  while (!text.empty()) {
    const std::string item(firstItem(table, text));
    if (!item.empty()) items.push_back({.text = item, .typed = item});
    text.remove_prefix(std::min(text.size(), item.size() + 1));
  }
  return items;
}

// The order in which words are applied. `interval` is for the events of `event=`, or without that
// for those of bare words such as `wall`. `period` is for both. An event's own value overrides
// them.
enum class Turn : std::uint8_t { Events, Interval, FurtherEvents, Period, Rest };

bool namesMainEvent(const OptionItem& item) {
  return item.word() == "event" || item.word() == usualEvent().kind->name;
}

Turn turnOf(Table table, const OptionItem& item, bool has_main_event) {
  if (namesMainEvent(item)) return Turn::Events;
  if (addsEvent(table, item.text)) return has_main_event ? Turn::FurtherEvents : Turn::Events;
  if (item.word() == "interval") return Turn::Interval;
  return item.word() == "period" ? Turn::Period : Turn::Rest;
}

// To async-profiler, the word `live` narrows `alloc` to the survivors.
void chooseOutputEvent(Table table, std::span<const OptionItem> items, AgentOptions& options) {
  const EventKind* first = findEventKind(options.eventNames().front());
  options.output.counts_samples = first != nullptr && first->hasThreshold();
  for (const OptionItem& item : items) {
    const Option* option = findOption(table, item.word());
    if (first != nullptr && option != nullptr && option->event != nullptr &&
        option->event->derived_from == first->name) {
      options.output.event = option->event;
    }
  }
}

// A file may be sent by a later JVM, whose variables may name another service or version.
void addResourceLabels(AgentOptions& options) {
  for (const auto& [key, value] : resourceInEnvironment()) {
    const bool is_given = std::ranges::any_of(
        options.labels, [&key = key](const auto& label) { return label.first == key; });
    // What does not fit is still sent, from the variables of the JVM that sends the file.
    if (!is_given && std::ranges::count(kBuiltInLabelKeys, key) == 0 &&
        hasRoomForLabel(options, key.size() + value.size())) {
      options.labels.emplace_back(key, value);
    }
  }
}

void checkCombination(const AgentOptions& options) {
  if (options.callsEvent() == nullptr && options.calls != CallOptions()) {
    std::string names;
    for (const EventKind& kind : eventKinds()) {
      if (kind.setting.takes_call_options) names.append(names.empty() ? "" : " or ") += kind.name;
    }
    throw OptionError("the options for exact calls need the event " + names);
  }
  if (options.loop && !FilePattern(options.file).varies()) {
    throw OptionError(
        "with loop, each file would overwrite the one before. Put %t or %n in its name, such as "
        "file=profile-%t.jfr");
  }
  if (options.output.format == nullptr && options.file.ends_with(".svg")) {
    throw OptionError("there is no format SVG. For a flame graph, end the file's name in .html");
  }
  if (!options.push_url.empty() && !options.loop) {
    throw OptionError(
        "push sends the files of a loop. Add one, such as loop=10s,file=profile-%t.jfr");
  }
  if (options.max_total && !options.loop) {
    throw OptionError("maxtotal deletes the oldest files of a loop. Add one, such as loop=1h");
  }
}

}  // namespace

AgentOptions parseAgentOptions(std::vector<OptionItem> items) {
  const std::vector<Option> table = optionTable();
  AgentOptions options;
  const bool has_main_event = std::ranges::any_of(items, namesMainEvent);
  const auto adds = [&](const OptionItem& item) { return addsEvent(table, item.word()); };
  if (has_main_event || std::ranges::any_of(items, adds)) options.events.clear();
  std::ranges::stable_sort(items, {},
                           [&](const auto& item) { return turnOf(table, item, has_main_event); });
  for (const OptionItem& item : items) applyItem(table, options, item);
  checkCombination(options);
  if (!options.push_url.empty()) addResourceLabels(options);
  chooseOutputEvent(table, items, options);
  return options;
}

AgentOptions parseAgentOptions(std::string_view text) {
  std::vector<OptionItem> items = splitItems(optionTable(), text);
  std::vector<std::string> notes = translateAsyncProfilerWords(items);
  AgentOptions options = parseAgentOptions(std::move(items));
  options.notes = std::move(notes);
  return options;
}

LogOptions parseLogOptions(std::string_view text) {
  const std::vector<Option> table = optionTable();
  AgentOptions options;
  for (const OptionItem& item : splitItems(table, text)) {
    try {
      applyItem(table, options, item);
    } catch (const OptionError&) {
      continue;  // parseAgentOptions() reports it.
    }
  }
  return options.log;
}

bool AgentOptions::followsInterval() const {
  return std::ranges::any_of(events,
                             [](const auto& each) { return each.kind->setting.follows_interval; });
}

bool AgentOptions::has(std::string_view event) const {
  return std::ranges::count(events, findEventKind(event), &ChosenEvent::kind) > 0;
}

std::uint64_t AgentOptions::settingOf(std::string_view event) const {
  const auto chosen = std::ranges::find(events, findEventKind(event), &ChosenEvent::kind);
  return chosen == events.end() ? 0 : chosen->setting;
}

bool AgentOptions::samplesWallOf(int thread_id) const {
  return wall_threads.empty() || std::ranges::any_of(wall_threads, [&](ThreadIdRange range) {
           return thread_id >= range.first && thread_id <= range.last;
         });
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
