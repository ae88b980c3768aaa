#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace jloupe {

// Why selected code got no probes, as far as the tool's advice depends on it.
enum class SkipKind : std::uint8_t {
  Other,
  Native,
  Loop,  // A thread was in one of its loops, or may have been.
};

inline constexpr std::array<std::string_view, 3> kSkipKindNames = {"other", "native", "loop"};

constexpr std::string_view nameOf(SkipKind kind) {
  return kSkipKindNames.at(static_cast<std::size_t>(kind));
}

}  // namespace jloupe
