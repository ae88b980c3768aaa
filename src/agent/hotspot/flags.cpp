#include "agent/hotspot/flags.h"

namespace jloupe::agent {

std::optional<VmFlag> findFlag(const VmTables& tables, std::string_view name) {
  constexpr int kOriginBits = 0xf;
  const Address first = loadStatic(tables.field({"JVMFlag::flags", "Flag::flags"}));
  const Address count = loadStatic(tables.field({"JVMFlag::numFlags", "Flag::numFlags"}));
  const Address stride = tables.sizeOf({"JVMFlag", "Flag"});
  const Address name_at = tables.field({"JVMFlag::_name", "Flag::_name"});
  for (Address flag = first; flag < first + count * stride; flag += stride) {
    const auto* its_name = reinterpret_cast<const char*>(loadStatic(flag + name_at));
    if (its_name == nullptr || name != its_name) continue;
    return VmFlag{loadStatic(flag + tables.field({"JVMFlag::_addr", "Flag::_addr"})),
                  (loadStatic<int>(flag + tables.field({"JVMFlag::_flags", "Flag::_flags"})) &
                   kOriginBits) == 0};
  }
  return std::nullopt;
}

}  // namespace jloupe::agent
