#include "agent/writer/recorded_arguments.h"

#include <functional>

#include "common/jvm/secrets.h"
#include "common/os/descriptor.h"

namespace jloupe::agent {
namespace {

// Only here do the program's arguments stand apart: the JVM has joined them. Empty without /proc.
std::vector<std::string> readOwnCommandLine() {
  std::vector<std::string> words(1);
  for (const char c : contentOrNothing("/proc/self/cmdline")) {
    if (c == '\0') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  words.pop_back();
  return words;
}

template <typename Transform>
std::string joinWithSpaces(const std::vector<std::string>& words, Transform transform) {
  std::string joined;
  for (const std::string& word : words) joined.append(joined.empty() ? "" : " ") += transform(word);
  return joined;
}

}  // namespace

RecordedArguments argumentsAsGiven(const JvmFacts& facts) {
  return {.arguments = joinWithSpaces(facts.arguments, std::identity()),
          .flags = joinWithSpaces(facts.flags, std::identity()),
          .command = facts.java_command,
          .properties = facts.properties};
}

RecordedArguments argumentsWithoutSecrets(const JvmFacts& facts) {
  RecordedArguments recorded;
  std::string_view class_path;
  for (const auto& [name, value] : facts.properties) {
    if (name == kClassPathProperty) class_path = value;
    recorded.properties.emplace_back(shareableName(name),
                                     isHarmlessProperty(name) ? value : kHiddenText);
  }
  recorded.arguments = joinWithSpaces(facts.arguments, shareableArgument);
  recorded.flags = joinWithSpaces(facts.flags, shareableFileFlag);
  recorded.command = shareableCommand(facts.java_command, class_path, readOwnCommandLine());
  return recorded;
}

}  // namespace jloupe::agent
