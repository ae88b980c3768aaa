#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace jloupe {

// With the empty parts, also at either end. The agent links no library that has this.
inline std::vector<std::string_view> partsOf(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

}  // namespace jloupe
