#include "tool/code/source_text.h"

#include <algorithm>

#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

// Blanks out the comments of a line. `in_comment` carries over to the next.
std::string withoutComments(std::string_view line, bool& in_comment) {
  std::string code;
  while (!line.empty() && (in_comment || !line.starts_with("//"))) {
    const bool toggles = line.starts_with(in_comment ? "*/" : "/*");
    code += toggles || in_comment ? ' ' : line.front();
    in_comment = in_comment != toggles;
    line.remove_prefix(toggles ? 2 : 1);
  }
  return code;
}

}  // namespace

std::vector<std::string> splitSourceLines(std::string_view bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  std::vector<std::string> lines;
  while (!bytes.empty()) {
    const auto* end = std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; });
    lines.push_back(toUtf8({bytes.begin(), end}));
    bytes = {end, bytes.end()};
    bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, bytes.size()));
  }
  return lines;
}

std::string declaredPackage(const std::vector<std::string>& lines) {
  constexpr std::string_view kKeyword = "package";
  constexpr std::string_view kBlanks = " \t\f";
  bool in_comment = false;
  for (const std::string& line : lines) {
    std::string code = withoutComments(line, in_comment);
    code.erase(0, code.find_first_not_of(kBlanks));
    // Kotlin's annotations of the file come first, and so does a script's interpreter.
    if (code.empty() || code.starts_with("@file:") || code.starts_with("#!")) continue;
    if (!code.starts_with(kKeyword) || code.find_first_of(kBlanks) != kKeyword.size()) break;
    code = code.substr(kKeyword.size(), code.find_first_of(";{") - kKeyword.size());
    std::erase_if(code, [&](char c) { return c == '`' || kBlanks.find(c) != kBlanks.npos; });
    return code;
  }
  return "";
}

}  // namespace jloupe::tool
