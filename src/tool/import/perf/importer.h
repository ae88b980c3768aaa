#pragma once

#include <string_view>

#include "tool/import/input.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::perf {

bool looksLikeScript(std::string_view first_bytes);
void importScript(Input& input, Profile& profile);

// A perf-PID.map file. It adds a code log.
bool looksLikeMap(std::string_view first_bytes);
void importMap(Input& input, Profile& profile);

// Of a path that ends in perf-PID.map. 0 for any other.
std::uint64_t pidOfMap(std::string_view path);

}  // namespace jloupe::tool::perf
