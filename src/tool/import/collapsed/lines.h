#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "tool/import/lines.h"

// The lines of a file of collapsed stacks.

namespace jloupe::tool::collapsed {

struct StackLine {
  std::string_view frames;  // Root first, with ';' between them. May be empty.
  std::string_view count;   // Looks like a number, but may not be a valid count.
};

bool isBlankOrComment(std::string_view line);
std::optional<StackLine> splitLine(std::string_view line);

// Where the stacks begin, after a byte order mark and any banner. Nothing if the text has none.
std::optional<std::size_t> findFirstStack(std::string_view start);

}  // namespace jloupe::tool::collapsed
