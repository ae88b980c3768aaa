#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tool/profile/units.h"

// The lines of `perf script`. Its -F may leave out any field.

namespace jloupe::tool::perf {

// "java 4711/4712 [003] 1.500000: 100 cycles:ppp:", and a frame if there is no call graph.
struct SampleLine {
  std::string_view thread;
  std::uint64_t pid = 0;
  std::uint64_t tid = 0;
  std::optional<Duration> time;
  std::optional<std::uint64_t> period;
  std::string_view event;  // With its modifiers.
  std::string_view rest;
};

std::optional<SampleLine> parseSampleLine(std::string_view line);

// "7f3a10 main+0x1f (/usr/bin/app)"
struct FrameLine {
  std::uint64_t address = 0;
  std::string_view symbol;  // Empty if unknown, as is the library.
  std::string_view library;
};

std::optional<FrameLine> parseFrameLine(std::string_view line);

struct EventName {
  std::string_view name;  // "cycles" for "cpu_core/cycles/u" and "cycles:ppp".
  int precision = 0;
};

EventName parseEventName(std::string_view event);

}  // namespace jloupe::tool::perf
