#pragma once

#include <string_view>

#include "tool/import/input.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::assembly {

// What -XX:+PrintAssembly prints, on standard output or in hotspot.log. It adds a code log.
bool looksLikeLog(std::string_view first_bytes);
void importLog(Input& input, Profile& profile);

}  // namespace jloupe::tool::assembly
