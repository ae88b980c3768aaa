#include "tool/import/collapsed/lines.h"

namespace jloupe::tool::collapsed {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool hasCallers(const StackLine& line) {
  return line.frames.find(';') != kNowhere;
}

// "Profile of run 3" is a title. "vtable stub 3" is a stack, and then the next line is one too.
bool isTitle(const StackLine& line, std::string_view rest) {
  if (hasCallers(line) || line.frames.find(' ') == kNowhere) return false;
  return !splitLine(takeLine(rest)) && rest.find(';') != kNowhere;
}

}  // namespace

// perf's stacks start with the thread's name, which may start with '#'.
bool isBlankOrComment(std::string_view line) {
  line = trimmed(line);
  return line.empty() || line.starts_with("# ") ||
         (line.starts_with('#') && line.find(';') == kNowhere);
}

std::optional<StackLine> splitLine(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
  const std::size_t gap = line.find_last_of(kBlanks);
  if (gap == kNowhere) return std::nullopt;
  const std::string_view count = line.substr(gap + 1);
  const std::string_view digits = count.substr(count.starts_with('-') ? 1 : 0);
  if (digits.find_first_of("0123456789") != 0 ||
      digits.find_first_not_of("0123456789.,eE+") != kNowhere) {
    return std::nullopt;
  }
  return StackLine{trimmed(line.substr(0, gap)), count};
}

std::optional<std::size_t> findFirstStack(std::string_view start) {
  constexpr int kLongestBanner = 20;
  if (start.find('\0') != kNowhere) return std::nullopt;
  std::string_view rest =
      start.substr(start.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (int banner = 0; !rest.empty() && banner <= kLongestBanner;) {
    const std::size_t offset = start.size() - rest.size();
    const std::string_view text = takeLine(rest);
    if (isBlankOrComment(text)) continue;
    const std::optional<StackLine> line = splitLine(text);
    if (line && !isTitle(*line, rest)) return offset;
    // A stack that lacks its count, or that is longer than `start`, must not pass for a banner.
    const std::size_t separator = text.find(';');
    if (separator != kNowhere && separator + 1 < text.size() && text[separator + 1] != ' ') {
      return offset;
    }
    ++banner;
  }
  return std::nullopt;
}

}  // namespace jloupe::tool::collapsed
