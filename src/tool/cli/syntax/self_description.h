#pragma once

#include <span>
#include <string>

#include "tool/cli/syntax/values.h"

// What is made from the table of commands, besides --help.

namespace jloupe::tool {

std::string manPage(const CLI::App& app);

// A line for each word that could stand in place of the last of `words`, and starts with it.
std::string completions(const CLI::App& app, std::span<const std::string> words);

}  // namespace jloupe::tool
