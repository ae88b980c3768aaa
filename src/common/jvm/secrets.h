#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "common/jvm/perf_data.h"

// A recording, and all that jloupe prints, is safe to attach to a public bug report. No list of
// secret names can be whole, so nothing here looks for secrets: what is known to be harmless is
// kept, and any other text becomes ***. The agent and the tool both apply this one rule, and
// applying it twice changes nothing more.

namespace jloupe {

inline constexpr std::string_view kHiddenText = "***";

// The jdk.ActiveSetting of a recording whose user asked the agent to hide nothing.
inline constexpr std::string_view kKeepsArgumentsSetting = "keeparguments";

inline constexpr std::string_view kClassPathProperty = "java.class.path";

bool isHarmlessProperty(std::string_view name);

// The name of a property or a variable. A mistyped one, as in -Dpassword:x, holds its value.
std::string_view shareableName(std::string_view name);

// One argument of the JVM itself, such as -Xmx1g or -Dkey=value.
std::string shareableArgument(std::string_view argument);
// One entry of a -XX:Flags file, which is a -XX flag without that prefix.
std::string shareableFileFlag(std::string_view flag);

// HotSpot joins these with spaces, so the words of a hidden value are judged as arguments too.
std::string shareableArguments(std::string_view joined);
std::string shareableFileFlags(std::string_view joined);

// `command` is the main class or jar and the program's arguments, joined by spaces. A jar's path
// may hold spaces too, and is then told by the class path, which is empty if unknown.
std::string_view mainClassOf(std::string_view command, std::string_view class_path);

// The main class or jar, and *** for each argument. Unless the process's `command_line` ends with
// the arguments, each of their words counts as one.
std::string shareableCommand(std::string_view command, std::string_view class_path,
                             std::span<const std::string> command_line = {});

// The text of one of the counters of `data`.
std::string shareableText(const PerfCounter& counter, const PerfData& data);

// What a string in a JFR file holds.
enum class JfrText : std::uint8_t {
  Harmless,
  Unknown,
  Name,
  PropertyValue,  // Of the property that the event's field `key` names.
  FlagValue,      // Of the -XX flag that the event's field `name` names.
  Arguments,
  FileFlags,
  Command,
};

JfrText jfrTextOf(std::string_view type, std::string_view field);

// Whether this -XX flag's value is kept even if it is no number.
bool isHarmlessFlag(std::string_view name);

}  // namespace jloupe
