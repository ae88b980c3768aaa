#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/events/event_kind.h"
#include "common/events/unit_name.h"

namespace jloupe::tool {

using Duration = std::chrono::nanoseconds;
using Instant = std::chrono::sys_time<Duration>;

// "1.5s", "20 ms", "2m". A bare number is in `bare_unit`, or is refused if there is none.
std::optional<Duration> parseDuration(std::string_view text,
                                      std::optional<Duration> bare_unit = std::nullopt);

// For parsing again: "1500ms".
std::string formatExactly(Duration duration);

// For reading: "1.52 s", "10 ms".
std::string formatDuration(Duration duration);
std::string formatValue(std::uint64_t value, Unit unit);
std::string formatCount(std::uint64_t count, std::string_view singular_noun);
std::string formatShare(std::uint64_t part, std::uint64_t whole);

inline double shareOf(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace jloupe::tool
