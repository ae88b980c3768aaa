#include "common/options/agent_options.h"

#include <algorithm>
#include <array>

#include "common/options/file_pattern.h"
#include "common/options/option_table.h"

namespace jloupe {
namespace {

using Table = std::span<const Option>;

// async-profiler's words that change only how its own output looks, or tune what jloupe lacks.
constexpr auto kIgnoredWords = std::to_array<std::string_view>(
    {"allkernel", "cstack", "dot", "framebuf", "inverted", "lib", "log", "loglevel", "memlimit",
     "minwidth", "norm", "quiet", "sig", "simple", "summary", "title", "width"});
// async-profiler's words that would change what is measured.
constexpr auto kRefusedWords =
    std::to_array<std::string_view>({"all", "begin", "end", "jfrsync", "nativelock", "nativemem",
                                     "nofree", "nostop", "proc", "trace", "ttsp"});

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
  const std::string word(wordOf(item.text));
  std::string value = item.text.substr(std::min(item.text.size(), word.size() + 1));
  const Option* option = findOption(table, word);
  if (option == nullptr) {
    if (std::ranges::count(kIgnoredWords, word) > 0) return;
    if (std::ranges::count(kRefusedWords, word) > 0) {
      throw OptionError("jloupe does not have async-profiler's \"" + word + "\". Leave it out");
    }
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
std::string_view firstItem(Table table, std::string_view text) {
  std::size_t end = text.find(',');
  if (!text.starts_with("file=")) return text.substr(0, end);
  for (std::size_t comma = end; comma != std::string_view::npos;) {
    const std::size_t next = text.find(',', comma + 1);
    const std::string_view part = text.substr(0, next).substr(comma + 1);
    const std::string_view word = wordOf(part);
    if (findOption(table, word) != nullptr || std::ranges::count(kIgnoredWords, word) > 0) break;
    if (part.find('/') != std::string_view::npos) end = next;
    comma = next;
  }
  return text.substr(0, end);
}

// What `interval` means depends on the events, and an event's own value overrides it.
int turnOf(Table table, std::string_view item) {
  if (item.starts_with("event=")) return 0;
  if (addsEvent(table, item)) return 1;
  return item.starts_with("interval=") || item.starts_with("period=") ? 2 : 3;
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
  if (options.max_total && !options.loop) {
    throw OptionError("maxtotal deletes the oldest files of a loop. Add one, such as loop=1h");
  }
}

}  // namespace

AgentOptions parseAgentOptions(std::vector<OptionItem> items) {
  const std::vector<Option> table = optionTable();
  AgentOptions options;
  for (const OptionItem& item : items) {
    if (addsEvent(table, wordOf(item.text))) options.events.clear();
  }
  std::ranges::stable_sort(items, {}, [&](const auto& item) { return turnOf(table, item.text); });
  for (const OptionItem& item : items) applyItem(table, options, item);
  checkCombination(options);
  return options;
}

AgentOptions parseAgentOptions(std::string_view text) {
  const std::vector<Option> table = optionTable();
  std::vector<OptionItem> items;
  while (!text.empty()) {
    const std::string item(firstItem(table, text));
    if (!item.empty()) items.push_back({.text = item, .typed = item});
    text.remove_prefix(std::min(text.size(), item.size() + 1));
  }
  return parseAgentOptions(std::move(items));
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
