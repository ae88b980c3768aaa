#pragma once

#include <cstdint>

#include "agent/unwind/walk.h"

namespace jloupe::agent {

enum class WayOut : std::uint8_t {
  NotFound,
  Returns,      // The lookahead is at the caller.
  JumpsOnward,  // Likewise, by an indirect jump that keeps the return address.
  BuildsFrame,  // The lookahead is at Flow::Enter, with the frame record on top of the stack.
};

enum class AtEnter : std::uint8_t { Stop, GoOn };

// Runs the lookahead from the walk's cursor until it leaves `code`.
WayOut findWayOut(Walk& walk, AddressRange code, AtEnter at_enter);

}  // namespace jloupe::agent
