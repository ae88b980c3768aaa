#pragma once

#include <string>
#include <string_view>

namespace jloupe::tool {

// A C++ demangler leaves Rust's "a::_$u7b$b$u7d$::h0123456789abcdef", which becomes "a::_{b}".
// Any other symbol stays as it is.
std::string withoutRustMangling(std::string_view symbol);

}  // namespace jloupe::tool
