#pragma once

#include <set>
#include <string>

#include "tool/profile/profile.h"

namespace jloupe::tool {

using PackageSet = std::set<std::string, std::less<>>;

// The roots of the packages that are the user's. "" stands for the classes without a package.
// docs/reference/your-code.md has the rules.
PackageSet findOwnRoots(const Profile& profile);

}  // namespace jloupe::tool
