#pragma once

#include <cstdint>

#include "agent/native/library.h"

// Reads the ELF structures of a library in memory. Signal-safe.

namespace jloupe::agent {

// Fills in all but the id and the path, from the ELF header at `header`. False if there is no such
// header, or the library has no code.
bool describeLibrary(Address header, Address bias, Library& library);

// Likewise, from the dynamic loader's record of the library.
bool describeLinked(Address link, Library& library);

// The bias of the library whose ELF header is at `header`.
Address biasOf(Address header);

// An entry of the dynamic section, as a number or as an address in memory. 0 if there is none.
std::uint64_t dynamicValue(Address dynamic, std::int64_t tag);
Address dynamicAddress(Address bias, Address dynamic, std::int64_t tag);

}  // namespace jloupe::agent
