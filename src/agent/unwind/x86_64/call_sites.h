#pragma once

#include <compare>
#include <string_view>
#include <vector>

#include "agent/arch/address.h"

namespace jloupe::agent {

struct PossibleTarget {
  Address address;
  bool is_certain;  // From a sequence too long to be there by chance.

  auto operator<=>(const PossibleTarget&) const = default;
};

// Where the code at `start` may call or jump outside itself, by address. It searches for opcodes,
// which is far quicker than decoding. So some addresses are from the middle of an instruction.
std::vector<PossibleTarget> possibleCallTargets(std::string_view code, Address start);

}  // namespace jloupe::agent
