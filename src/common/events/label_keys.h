#pragma once

#include <string_view>

namespace jloupe {

// The label that names the class of an object or a lock.
inline constexpr std::string_view kClassLabel = "class";

}  // namespace jloupe
