#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tool/monitor/meter.h"

namespace jloupe::tool {

struct ScreenSize {
  std::size_t rows = 0;
  std::size_t columns = 0;
};

struct ScreenLine {
  enum class Style : std::uint8_t { Plain, Heading, Note };

  std::string text;
  Style style = Style::Plain;
};

enum class ThreadOrder : std::uint8_t { Recent, Total };

// What `top` shows of the time between two readings. The lines fit the screen, and hold no control
// characters.
std::vector<ScreenLine> topScreen(const JvmDescription& jvm, const Reading& before,
                                  const Reading& now, ThreadOrder order, ScreenSize size);

}  // namespace jloupe::tool
