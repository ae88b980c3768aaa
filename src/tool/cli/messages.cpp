#include "tool/cli/messages.h"

#include <cstdio>
#include <string>

#include "tool/profile/text.h"

namespace jloupe::tool {

void say(std::string_view message, std::string_view advice) {
  std::string text = "jloupe: " + printable(message) + "\n";
  if (!advice.empty()) text += "  " + printable(advice) + "\n";
  std::fputs(text.c_str(), stderr);
}

void say(const Failure& failure) {
  say(failure.what(), failure.advice());
}

void say(std::span<const Warning> warnings) {
  for (const Warning& warning : warnings) say(warning.message);
}

}  // namespace jloupe::tool
