#pragma once

#include <span>
#include <string>
#include <string_view>

// Types as Java source spells them.

namespace jloupe::tool {

// "java.lang.String" for "java/lang/String", and "int[][]" for "[[I". A generated class gets its
// stable name.
std::string sourceNameOfClass(std::string_view name);

// "(int, java.lang.String)" for "(ILjava/lang/String;)V".
std::string sourceParameters(std::string_view descriptor);

// "App.f" for "App.f(int)". Other names stay whole.
std::string_view withoutParameters(std::string_view method);

// "HashMap.put" for "java.util.HashMap.put". It keeps the parameters.
std::string_view withoutPackage(std::string_view method);

// A glob for a method without its parameters matches all its overloads. One without wildcards may
// also leave out the package, as the summary does.
bool matchesMethod(std::span<const std::string> globs, std::string_view method);

}  // namespace jloupe::tool
