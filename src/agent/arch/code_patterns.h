#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "agent/arch/address.h"

// Searches in machine code that is safe to read, which each CPU's folder defines. They allocate.

namespace jloupe::agent::arch {

struct PossibleTarget {
  Address address;
  bool is_certain;  // From a sequence too long to be there by chance.

  auto operator<=>(const PossibleTarget&) const = default;
};

// Where the code at `start` may call or jump outside itself, by address. It searches for opcodes,
// which is far quicker than decoding. So some addresses are from the middle of an instruction.
std::vector<PossibleTarget> possibleCallTargets(std::string_view code, Address start);

// Whether the C function that `code` starts with does nothing but return `value`, or just return.
bool onlyReturns(std::string_view code, std::optional<std::int32_t> value);

}  // namespace jloupe::agent::arch
