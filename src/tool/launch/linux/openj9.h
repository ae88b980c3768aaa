#pragma once

#include <span>
#include <string>

namespace jloupe::tool {

// Whether the command's own JDK, or else that of JAVA_HOME or of `java` on PATH, is OpenJ9.
bool mayStartOpenJ9(const std::string& program, std::span<const std::string> environment);

}  // namespace jloupe::tool
