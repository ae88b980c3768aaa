#pragma once

#include <string>
#include <vector>

namespace jloupe::tool {

// Runs the words after the program's name, and returns the exit status.
int runCommandLine(std::vector<std::string> words);

}  // namespace jloupe::tool
