#pragma once

#include <string>
#include <string_view>

namespace jloupe::tool {

// A method's name without the numbers that a JVM or a proxy library makes up on each run:
// "App$$Lambda$14.0x0000000800c03000.run" becomes "App$$Lambda.run".
std::string stableName(std::string_view name);

}  // namespace jloupe::tool
