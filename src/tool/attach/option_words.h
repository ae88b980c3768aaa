#pragma once

#include <string>
#include <string_view>
#include <vector>

// Splits text into words as `java` does. A word that is split wrongly makes a part of a value,
// which may be secret, pass for the main class.

namespace jloupe::tool::attach {

// JAVA_TOOL_OPTIONS and its kin, and the files of -XX:VMOptionsFile and -XX:Flags.
std::vector<std::string> splitOptions(std::string_view text);

// A file that `java @FILE` names. It has escapes in quotes, and a comment may start within a word.
std::vector<std::string> splitArgumentFile(std::string_view text);

}  // namespace jloupe::tool::attach
