#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tool/profile/stacks.h"

// How collapsed stacks spell a frame, `name:line_[kind]`, for both writing and reading.

namespace jloupe::tool {

// One line without ';' that parseLabel() turns back into the name, whatever is added after it.
std::string escapedName(std::string_view name);

// The suffix by which flame graph tools colour a frame. Empty for most kinds.
std::string_view kindSuffix(FrameKind kind);

struct FrameLabel {
  std::string name;
  std::int32_t line = kNoLine;
  FrameKind kind = FrameKind::Unknown;
};

// Also takes the other tools' spellings of a Java method, such as `java/util/HashMap.put`.
FrameLabel parseLabel(std::string_view label);

// Valid UTF-8, with the escapes of escapedName() undone.
std::string unescapedName(std::string_view text);

}  // namespace jloupe::tool
