#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace jloupe::tool {

inline constexpr std::size_t kLargestSourceFile = std::size_t{16} << 20;

// As valid UTF-8. Lines end as in Java: at LF, CR or CRLF.
std::vector<std::string> splitSourceLines(std::string_view bytes);

// "a.b" for a file that starts with `package a.b`. Empty for the unnamed package.
std::string declaredPackage(const std::vector<std::string>& lines);

}  // namespace jloupe::tool
