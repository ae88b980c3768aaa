#pragma once

#include <optional>
#include <string_view>

#include "agent/hotspot/vm_tables.h"

namespace jloupe::agent {

// One -XX flag of the running JVM.
struct VmFlag {
  Address value;
  bool is_default;  // Neither the user nor the JVM's ergonomics has set it.
};

std::optional<VmFlag> findFlag(const VmTables& tables, std::string_view name);

inline bool isFlagSet(const VmTables& tables, std::string_view name) {
  const std::optional<VmFlag> flag = findFlag(tables, name);
  return flag && loadStatic<bool>(flag->value);
}

}  // namespace jloupe::agent
