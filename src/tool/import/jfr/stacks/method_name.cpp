#include "tool/import/jfr/stacks/method_name.h"

#include <algorithm>

namespace jloupe::tool::jfr_import {

MethodName nameOf(const std::optional<Record>& method, bool is_java, const Constants& constants) {
  MethodName name;
  if (method) {
    name.shown = constants.text(*method, "name");
    if (const auto type = constants.follow(*method, "type")) {
      name.holder = constants.text(*type, "name");
    }
  }
  if (name.shown.empty()) name.shown = "(unknown)";
  if (is_java && !name.holder.empty()) {
    std::ranges::replace(name.holder, '/', '.');
    name.shown = name.holder + "." + name.shown;
  }
  return name;
}

}  // namespace jloupe::tool::jfr_import
