#pragma once

#include <span>
#include <string_view>

#include "tool/profile/errors.h"
#include "tool/profile/profile.h"

// To standard error, with "jloupe: " before them.

namespace jloupe::tool {

void say(std::string_view message, std::string_view advice = {});
void say(const Failure& failure);
void say(std::span<const Warning> warnings);

}  // namespace jloupe::tool
