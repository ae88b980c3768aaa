#include "tool/attach/java_command.h"

#include <algorithm>
#include <array>
#include <utility>

#include "tool/attach/option_words.h"

namespace jloupe::tool::attach {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t kLargestFile = 4 << 20;

// The launcher's options whose value is the next word.
constexpr auto kOptionsWithValue = std::to_array<std::string_view>(
    {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path",
     "--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads",
     "--patch-module", "--enable-native-access", "--source"});

Words wordsOfFile(const ProcessFiles& files, std::string_view path) {
  return splitOptions(files.openToRead(path).readUpTo(kLargestFile));
}

Words wordsOfVariable(const Words& environment, std::string_view prefix) {
  for (const std::string& entry : environment) {
    if (entry.starts_with(prefix)) return splitOptions(entry.substr(prefix.size()));
  }
  return {};
}

}  // namespace

JavaCommand::JavaCommand(const Process& process, const ProcessFiles& files) {
  const Words environment = process.readList("environ");
  for (const auto& word : wordsOfVariable(environment, "JAVA_TOOL_OPTIONS="))
    addOption(word, files);
  Words words = wordsOfVariable(environment, "JDK_JAVA_OPTIONS=");
  if (const Words line = process.readList("cmdline"); !line.empty()) {
    words.insert(words.end(), line.begin() + 1, line.end());
  }
  addLauncherWords(words, files);
  for (const auto& word : wordsOfVariable(environment, "_JAVA_OPTIONS=")) addOption(word, files);
}

std::optional<bool> JavaCommand::settingOf(std::string_view flag) const {
  const std::string on = "-XX:+" + std::string(flag);
  const std::string off = "-XX:-" + std::string(flag);
  const auto last = std::find_if(options_.rbegin(), options_.rend(),
                                 [&](const auto& option) { return option == on || option == off; });
  return last == options_.rend() ? std::nullopt : std::optional(*last == on);
}

void JavaCommand::addLauncherWords(const Words& words, const ProcessFiles& files) {
  bool is_value = false;
  bool knows_all_files = true;
  for (const std::string& given : words) {
    Words expanded = {given};
    if (given.starts_with('@')) {
      expanded = splitArgumentFile(files.openToRead(given.substr(1)).readUpTo(kLargestFile));
      knows_all_files &= !expanded.empty();
    }
    for (const std::string& word : expanded) {
      if (std::exchange(is_value, false)) continue;
      if (!word.starts_with('-') || word.starts_with("--module=")) {
        // If a file that is gone named the main class, this word is an argument, and may be secret.
        if (knows_all_files) application_ = word;
        return;
      }
      is_value = std::ranges::count(kOptionsWithValue, word) != 0;
      addOption(word, files);
    }
  }
}

void JavaCommand::addOption(const std::string& option, const ProcessFiles& files) {
  const std::string value = option.substr(option.find('=') + 1);
  if (option.starts_with("-XX:Flags=")) {
    Words flags = wordsOfFile(files, value);
    for (std::string& flag : flags) flag.insert(0, "-XX:");
    options_.insert(options_.begin(), flags.begin(), flags.end());
    return;
  }
  const bool is_file = option.starts_with("-XX:VMOptionsFile=");
  for (const std::string& word : is_file ? wordsOfFile(files, value) : Words{option}) {
    options_.push_back(word == "-Xrs" ? "-XX:+ReduceSignalUsage" : word);
  }
}

}  // namespace jloupe::tool::attach
