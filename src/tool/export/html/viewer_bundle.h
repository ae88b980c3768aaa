#pragma once

#include <string_view>

// Made from web/ by the build.

namespace jloupe::tool::html {

extern const std::string_view kViewerScript;
extern const std::string_view kViewerStyle;

}  // namespace jloupe::tool::html
