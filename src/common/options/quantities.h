#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

// The values of the agent's options. Each function throws OptionError.

namespace jloupe::options {

int parseInteger(std::string_view text, int least, int most);

// `10ms`, `1.5h`. A bare number counts in `bare_unit`.
std::chrono::nanoseconds parseTimeOrZero(std::string_view text, std::chrono::nanoseconds bare_unit);
std::chrono::nanoseconds parseTime(std::string_view text, std::chrono::nanoseconds bare_unit);

// Above zero: `4096`, `100m`, `2GB`.
std::uint64_t parseSize(std::string_view text);

}  // namespace jloupe::options
