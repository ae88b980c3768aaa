#include "tool/code/on_demand.h"

#include <dlfcn.h>

namespace jloupe::tool {

const OnDemand* onDemand() {
#ifdef JLOUPE_MODULE
  static void* const kModule = dlopen(JLOUPE_MODULE, RTLD_LAZY);
  static void* const kEntry = kModule == nullptr ? nullptr : dlsym(kModule, "jloupeOnDemand");
  return kEntry == nullptr ? nullptr : reinterpret_cast<decltype(&jloupeOnDemand)>(kEntry)();
#else
  return jloupeOnDemand();
#endif
}

}  // namespace jloupe::tool
