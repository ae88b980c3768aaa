#pragma once

#include <functional>
#include <string>
#include <vector>

namespace jloupe::tool {

// From the words after the program's name. What it returns does the work, and gives the exit
// status. Throws UsageError.
std::function<int()> parseCommandLine(std::vector<std::string> words);

}  // namespace jloupe::tool
