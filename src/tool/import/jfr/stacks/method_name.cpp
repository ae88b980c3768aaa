#include "tool/import/jfr/stacks/method_name.h"

#include <algorithm>

#include "common/jfr/types.h"

namespace jloupe::tool::jfr_import {

std::string_view MethodNamer::holderOf(const Record& method, bool is_java) {
  const auto [entry, is_new] = holders_.try_emplace({method.number("type"), is_java});
  if (!is_new) return entry->second;
  if (const auto type = constants_.follow(method, "type")) {
    entry->second = constants_.text(*type, "name");
  }
  if (is_java) std::ranges::replace(entry->second, '/', '.');
  return entry->second;
}

MethodName MethodNamer::nameOf(const std::optional<Record>& method, bool is_java) {
  if (!method) return {.holder = {}, .shown = "(unknown)"};
  const std::string_view holder = holderOf(*method, is_java);
  std::string name = constants_.text(*method, "name");
  if (name.empty()) name = "(unknown)";
  shown_.clear();
  if (is_java && !holder.empty()) {
    // No method has a dot in its name, so a frame with one stands for a source file.
    if (naming_.overloads != Overloads::Merged && name.find('.') == std::string::npos) {
      std::string descriptor = constants_.text(*method, "descriptor");
      if (descriptor.starts_with('(') && descriptor != jfr::kUnknownDescriptor) {
        if (naming_.overloads == Overloads::Apart) descriptor = sourceParameters(descriptor);
        name += descriptor;
      }
    }
    shown_.append(holder).push_back('.');
  } else if (naming_.has_libraries && !holder.empty() && !holder.starts_with('(') &&
             !name.starts_with(holder)) {
    // Stubs have "(stub)" for a library, and an address without a symbol has its library already.
    shown_.append(holder).push_back('`');
  }
  return {.holder = holder, .shown = shown_.append(name)};
}

}  // namespace jloupe::tool::jfr_import
