#pragma once

#include "tool/profile/profile.h"

// Joining or adopting uses up the profile's code logs.

namespace jloupe::tool {

// Gives each sample the code that was at its address at its time, and names the frames there. What
// is doubtful or missing becomes a warning.
void joinCode(Profile& profile);

// For logs without samples: all code that they print becomes the profile's.
void adoptAllCode(Profile& profile);

}  // namespace jloupe::tool
