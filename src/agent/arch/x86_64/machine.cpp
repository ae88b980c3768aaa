#include "agent/arch/machine.h"

#include <cpuid.h>

namespace jloupe::agent::arch {

bool hasSteadyTicks() {
  constexpr unsigned kPowerManagementLeaf = 0x80000007;
  constexpr unsigned kInvariantTsc = 1 << 8;
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid(kPowerManagementLeaf, &unused, &unused, &unused, &features) != 0 &&
         (features & kInvariantTsc) != 0;
}

}  // namespace jloupe::agent::arch
