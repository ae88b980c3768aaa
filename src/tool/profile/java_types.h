#pragma once

#include <string>
#include <string_view>

// Types as Java source spells them.

namespace jloupe::tool {

// "java.lang.String" for "java/lang/String", and "int[][]" for "[[I".
std::string sourceNameOfClass(std::string_view name);

// "(int, java.lang.String)" for "(ILjava/lang/String;)V".
std::string sourceParameters(std::string_view descriptor);

}  // namespace jloupe::tool
