#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace jloupe::tool {

// The Java methods that a symbol of a perf map names, outermost first. Empty for a stub. It knows
// the JDK's "int a.B.c(long)", and the agents' "La/B;::c->La/D;::e", "La/B;.c" and "a.B::c".
std::vector<std::string> javaMethodsOfSymbol(std::string_view symbol);

}  // namespace jloupe::tool
