#pragma once

#include <string>
#include <string_view>

namespace jloupe::tool {

std::string gzip(std::string_view bytes);

}  // namespace jloupe::tool
