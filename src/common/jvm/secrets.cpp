#include "common/jvm/secrets.h"

#include <algorithm>
#include <vector>

#include "common/jvm/harmless_texts.h"

namespace jloupe {
namespace {

constexpr std::string_view kFlagPrefix = "-XX:";
constexpr std::string_view kDigits = "0123456789";

bool isInFlagName(char c) {
  return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

bool consistsOf(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

// 200, -1, 75.0, 512m or 0x800000000.
bool isAmount(std::string_view text) {
  if (text.starts_with("0x")) return consistsOf(text.substr(2), "0123456789abcdefABCDEF");
  if (text.starts_with('-')) text.remove_prefix(1);
  if (!text.empty() && consistsOf(text.substr(text.size() - 1), "kKmMgGtT")) text.remove_suffix(1);
  return consistsOf(text.substr(0, 1), kDigits) && consistsOf(text, "0123456789.");
}

// Hides what follows the first `kept` characters, if anything does.
std::string hideAfter(std::string_view text, std::size_t kept) {
  if (kept >= text.size()) return std::string(text);
  return std::string(text.substr(0, kept)).append(kHiddenText);
}

std::string hideAfterFirst(char separator, std::string_view text) {
  return hideAfter(text, std::min(text.find(separator), text.size()) + 1);
}

// NAME=VALUE, as it follows -D.
std::string shareableDefinition(std::string_view definition) {
  const std::string_view name = definition.substr(0, definition.find('='));
  if (shareableName(name) != name) return std::string(kHiddenText);
  return isHarmlessProperty(name) ? std::string(definition) : hideAfterFirst('=', definition);
}

// What follows the prefix of a known option.
std::string shareableRest(harmless::Rest kind, std::string_view rest) {
  switch (kind) {
    case harmless::Rest::Harmless: return std::string(rest);
    case harmless::Rest::Amount: return hideAfter(rest, isAmount(rest) ? rest.size() : 0);
    case harmless::Rest::UntilEquals: return hideAfterFirst('=', rest);
    case harmless::Rest::UntilColon: return hideAfterFirst(':', rest);
    case harmless::Rest::Unknown: break;
  }
  return hideAfter(rest, 0);
}

std::vector<std::string_view> wordsBetweenSpaces(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view word = text.substr(start, text.find(' ', start) - start);
    if (!word.empty()) words.push_back(word);
    start += word.size() + 1;
  }
  return words;
}

// `joined` has a space before each argument.
std::size_t countArguments(std::string_view joined, std::span<const std::string> command_line) {
  std::string_view left = joined;
  std::size_t count = 0;
  for (; !left.empty() && count < command_line.size(); ++count) {
    const std::string last = " " + command_line[command_line.size() - 1 - count];
    if (!left.ends_with(last)) break;
    left.remove_suffix(last.size());
  }
  return left.empty() ? count : wordsBetweenSpaces(joined).size();
}

}  // namespace

bool isHarmlessProperty(std::string_view name) {
  return std::ranges::count(harmless::kProperties, name) > 0;
}

bool isHarmlessFlag(std::string_view name) {
  return std::ranges::count(harmless::kTextFlags, name) > 0;
}

std::string_view shareableName(std::string_view name) {
  const auto isInName = [](char c) { return isInFlagName(c) || c == '.' || c == '-' || c == '$'; };
  return std::ranges::all_of(name, isInName) ? name : kHiddenText;
}

std::string shareableFileFlag(std::string_view flag) {
  const std::string_view rest = flag.substr(flag.starts_with('+') || flag.starts_with('-') ? 1 : 0);
  const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, isInFlagName));
  if (name.empty()) return hideAfter(flag, 0);
  const std::string_view value = rest.substr(std::min(name.size() + 1, rest.size()));
  return hideAfter(flag,
                   flag.size() - (isAmount(value) || isHarmlessFlag(name) ? 0 : value.size()));
}

std::string shareableArgument(std::string_view argument) {
  if (argument.starts_with("-D")) return "-D" + shareableDefinition(argument.substr(2));
  if (argument.starts_with(kFlagPrefix)) {
    return std::string(kFlagPrefix) + shareableFileFlag(argument.substr(kFlagPrefix.size()));
  }
  if (std::ranges::count(harmless::kWholeOptions, argument) > 0) return std::string(argument);
  for (const auto& [prefix, rest] : harmless::kOptionPrefixes) {
    if (!argument.starts_with(prefix)) continue;
    return std::string(prefix) + shareableRest(rest, argument.substr(prefix.size()));
  }
  return std::string(kHiddenText);
}

std::string shareableArguments(std::string_view joined) {
  std::string shareable;
  for (const std::string_view word : wordsBetweenSpaces(joined)) {
    const std::string argument = shareableArgument(word);
    if (argument == kHiddenText && shareable.ends_with(kHiddenText)) continue;
    shareable.append(shareable.empty() ? "" : " ") += argument;
  }
  return shareable;
}

std::string shareableFileFlags(std::string_view joined) {
  std::string shareable;
  for (const std::string_view word : wordsBetweenSpaces(joined)) {
    const std::string flag = shareableFileFlag(word);
    shareable.append(shareable.empty() ? "" : " ") += flag;
    // The next words may belong to the hidden value, and almost any word looks like such a flag.
    if (flag != word) break;
  }
  return shareable;
}

std::string_view mainClassOf(std::string_view command, std::string_view class_path) {
  // JDK 8 appends the jars of Java agents to the class path, after ':' or on Windows ';'.
  const auto [in_command, in_path] = std::ranges::mismatch(command, class_path);
  const bool is_whole_word = in_command == command.end() || *in_command == ' ';
  const bool is_whole_entry = in_path == class_path.end() || *in_path == ':' || *in_path == ';';
  const bool is_jar = is_whole_word && is_whole_entry && in_command != command.begin();
  return command.substr(0, is_jar ? in_command - command.begin() : command.find(' '));
}

std::string shareableCommand(std::string_view command, std::string_view class_path,
                             std::span<const std::string> command_line) {
  std::string shareable(mainClassOf(command, class_path));
  const std::size_t count = countArguments(command.substr(shareable.size()), command_line);
  for (std::size_t i = 0; i < count; ++i) shareable.append(" ") += kHiddenText;
  return shareable;
}

std::string shareableText(const PerfCounter& counter, const PerfData& data) {
  const std::string_view name = counter.name;
  const std::string_view text = counter.text();
  if (name == "java.rt.vmArgs") return shareableArguments(text);
  if (name == "java.rt.vmFlags") return shareableFileFlags(text);
  if (name == "sun.rt.javaCommand") {
    return shareableCommand(text, data.text("java.property.java.class.path").value_or(""));
  }
  constexpr std::string_view kProperty = ".property.";
  const std::size_t mark = name.find(kProperty);
  const bool is_harmless =
      mark != std::string_view::npos
          ? isHarmlessProperty(name.substr(mark + kProperty.size()))
          : std::ranges::any_of(harmless::kCounterPrefixes,
                                [&](std::string_view prefix) { return name.starts_with(prefix); });
  return hideAfter(text, is_harmless ? text.size() : 0);
}

JfrText jfrTextOf(std::string_view type, std::string_view field) {
  const std::string place = std::string(type).append("#").append(field);
  for (const auto& [prefix, text] : harmless::kJfrTexts) {
    if (place.starts_with(prefix)) return text;
  }
  return JfrText::Unknown;
}

}  // namespace jloupe
