#pragma once

#include <string>

#include "agent/native/symbols.h"

namespace jloupe::agent {

// What a profile shows for a symbol: demangled, and without return type, parameters, ABI tags,
// symbol version or the suffixes that compilers give to the copies and parts of a function.
NativeName functionNameOf(std::string symbol);

}  // namespace jloupe::agent
