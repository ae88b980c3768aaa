#include "agent/arch/guarded_load.h"

#include <algorithm>
#include <cstdint>
#include <span>

#include "agent/arch/machine.h"

namespace jloupe::agent::arch {

// What JLOUPE_GUARDED lists for one load, as offsets from the row's own fields.
struct GuardedLoad {
  std::int32_t load;
  std::int32_t resume;
};

// The linker defines these symbols around the section of rows.
extern const GuardedLoad kFirstGuardedLoad[] asm("__start_jloupe_guarded_loads")
    __attribute__((visibility("hidden")));
extern const GuardedLoad kEndOfGuardedLoads[] asm("__stop_jloupe_guarded_loads")
    __attribute__((visibility("hidden")));

namespace {

// The JVM takes SIGSEGV for null checks and safepoints, so those must pass with one comparison.
AddressRange guarded_code;

Address resolve(const std::int32_t& offset) {
  return addressOf(&offset) + offset;
}

}  // namespace

void findGuardedLoads() {
  AddressRange code{.begin = ~Address{0}, .end = 0};
  for (const GuardedLoad& row : std::span(kFirstGuardedLoad, kEndOfGuardedLoads)) {
    code.begin = std::min(code.begin, resolve(row.load));
    code.end = std::max(code.end, resolve(row.resume));
  }
  guarded_code = code;
  guardedLoad<Address>(
      addressOf(&code));  // Keeps the section in a program with no other such load.
}

bool skipGuardedLoad(mcontext_t& context) {
  const Address pc = pcIn(context);
  if (!guarded_code.contains(pc)) return false;
  for (const GuardedLoad& row : std::span(kFirstGuardedLoad, kEndOfGuardedLoads)) {
    if (resolve(row.load) == pc) {
      setPcIn(context, resolve(row.resume));
      return true;
    }
  }
  return false;
}

}  // namespace jloupe::agent::arch
