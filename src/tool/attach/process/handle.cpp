#include "tool/attach/process/handle.h"

#include <algorithm>
#include <array>

namespace jloupe::tool::attach {

std::string Handle::readUpTo(std::size_t limit) const {
  std::string bytes;
  std::array<char, 16 << 10> block;
  while (bytes.size() < limit) {
    const ssize_t size = read(get(), block.data(), std::min(block.size(), limit - bytes.size()));
    if (size <= 0) break;
    bytes.append(block.data(), size);
  }
  return bytes;
}

}  // namespace jloupe::tool::attach
