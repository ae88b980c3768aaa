#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "common/os/descriptor.h"
#include "common/os/text_parts.h"

// The forms of text that the kernel's files share.

namespace jloupe::proc {

// Empty if the file cannot be read.
inline std::string contentOf(const std::string& folder, std::string_view file) {
  return contentOrNothing(std::string(folder).append("/").append(file).c_str());
}

// 0 for "max" and -1, which both mean that there is no limit.
inline std::int64_t amountAtStartOf(std::string_view text) {
  std::int64_t amount = 0;
  std::from_chars(text.data(), text.data() + text.size(), amount);
  return std::max<std::int64_t>(amount, 0);
}

}  // namespace jloupe::proc
