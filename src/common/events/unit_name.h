#pragma once

#include <array>
#include <string_view>

#include "common/events/event_kind.h"

namespace jloupe {

// In the order of Unit. Recordings and JSON hold these names.
inline constexpr auto kUnitNames =
    std::to_array<std::string_view>({"nanoseconds", "samples", "events", "bytes"});

constexpr std::string_view unitName(Unit unit) {
  return kUnitNames.at(static_cast<std::size_t>(unit));
}

}  // namespace jloupe
