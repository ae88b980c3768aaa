#include "tool/profile/java_types.h"

#include <algorithm>
#include <array>

#include "common/jvm/stable_name.h"
#include "common/options/glob.h"

namespace jloupe::tool {
namespace {

// Removes one type from a descriptor.
std::string takeType(std::string_view& rest) {
  constexpr std::string_view kLetters = "ZBCSIJFD";
  constexpr std::array kPrimitives{"boolean", "byte", "char",  "short",
                                   "int",     "long", "float", "double"};
  const std::size_t levels = std::min(rest.find_first_not_of('['), rest.size() - 1);
  rest.remove_prefix(levels);
  std::size_t length = 1;
  std::string name(rest.substr(0, 1));
  if (rest.starts_with('L')) {
    length = std::min(rest.find(';'), rest.size() - 1) + 1;
    name = rest.substr(1, rest.find(';') - 1);
    std::ranges::replace(name, '/', '.');
  } else if (const std::size_t index = kLetters.find(rest.front()); index != kLetters.npos) {
    name = kPrimitives.at(index);
  }
  rest.remove_prefix(length);
  for (std::size_t level = 0; level < levels; ++level) name += "[]";
  return name;
}

}  // namespace

std::string sourceNameOfClass(std::string_view name) {
  if (name.starts_with('[')) return stableClassName(takeType(name));
  std::string dotted(name);
  std::ranges::replace(dotted, '/', '.');
  return stableClassName(dotted);
}

std::string sourceParameters(std::string_view descriptor) {
  std::string text = "(";
  if (descriptor.starts_with('(')) descriptor.remove_prefix(1);
  while (!descriptor.empty() && !descriptor.starts_with(')')) {
    text.append(text.size() > 1 ? ", " : "").append(stableClassName(takeType(descriptor)));
  }
  return text + ")";
}

std::string_view withoutParameters(std::string_view method) {
  const std::string_view bare = method.substr(0, method.rfind('('));
  const bool is_java = bare.find('.') != std::string_view::npos && !bare.ends_with(' ');
  return is_java && method.ends_with(')') ? bare : method;
}

std::string_view withoutPackage(std::string_view method) {
  const std::size_t last_dot = withoutParameters(method).rfind('.');
  return method.substr(withoutParameters(method).substr(0, last_dot).rfind('.') + 1);
}

bool matchesMethod(std::span<const std::string> globs, std::string_view method) {
  const std::string_view bare = withoutParameters(method);
  return matchesAnyGlob(globs, method) || (bare != method && matchesAnyGlob(globs, bare)) ||
         std::ranges::count(globs, withoutPackage(bare)) > 0;
}

}  // namespace jloupe::tool
