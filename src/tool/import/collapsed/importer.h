#pragma once

#include <string_view>

#include "tool/import/input.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::collapsed {

bool looksLikeCollapsed(std::string_view first_bytes);

// Throws Failure, having added no samples, if a line is not a stack and a count.
void importCollapsed(Input& input, Profile& profile);

}  // namespace jloupe::tool::collapsed
