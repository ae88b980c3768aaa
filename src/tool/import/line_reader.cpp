#include "tool/import/line_reader.h"

#include <fmt/core.h>

#include "tool/import/lines.h"
#include "tool/profile/errors.h"

namespace jloupe::tool {

LineReader::LineReader(Input& input) : input_(input) {
  if (input.peek(kByteOrderMark.size()) == kByteOrderMark) input.consume(kByteOrderMark.size());
}

std::optional<std::string_view> LineReader::next() {
  if (lines_.empty()) fill();
  if (lines_.empty()) return std::nullopt;
  ++number_;
  return takeLine(lines_);
}

void LineReader::fill() {
  constexpr std::size_t kUsualBlock = std::size_t{128} << 10;
  constexpr std::size_t kLongestLine = std::size_t{16} << 20;
  for (std::size_t size = kUsualBlock; size <= kLongestLine; size *= 2) {
    lines_ = input_.peek(size);
    const bool at_end = lines_.size() < size;
    if (!at_end && lines_.ends_with('\r')) lines_.remove_suffix(1);  // Its LF may follow.
    const std::size_t whole_lines = lines_.find_last_of("\r\n") + 1;
    if (!at_end || input_.endedBadly()) lines_ = lines_.substr(0, whole_lines);
    lacks_last_end_ = lines_.size() > whole_lines;
    input_.consume(lines_.size());
    if (at_end || !lines_.empty()) return;
  }
  throw Failure(fmt::format("line {} of {} is longer than 16 MB.", number_ + 1, input_.name()),
                "Shorten or remove that line.");
}

}  // namespace jloupe::tool
