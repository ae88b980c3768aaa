#include "agent/os/fault_guard.h"

#include <ucontext.h>

#include <csignal>
#include <span>

#include "agent/os/peek.h"
#include "agent/os/signals.h"

// The linker defines these around the section that `peek` fills.
extern const jloupe::agent::GuardedLoad kFirstGuardedLoad[] asm("__start_jloupe_guarded_loads")
    __attribute__((visibility("hidden")));
extern const jloupe::agent::GuardedLoad kEndOfGuardedLoads[] asm("__stop_jloupe_guarded_loads")
    __attribute__((visibility("hidden")));

namespace jloupe::agent {
namespace {

struct sigaction previous_segv;
struct sigaction previous_bus;

// The JVM takes SIGSEGV for null checks and safepoints, so those must pass with one comparison.
AddressRange guarded_code;

Address resolve(const std::int32_t& offset) {
  return addressOf(&offset) + offset;
}

bool skipGuardedLoad(greg_t& pc) {
  if (!guarded_code.contains(pc)) return false;
  for (const GuardedLoad& row : std::span(kFirstGuardedLoad, kEndOfGuardedLoads)) {
    if (resolve(row.load) == static_cast<Address>(pc)) {
      pc = static_cast<greg_t>(resolve(row.resume));
      return true;
    }
  }
  return false;
}

// Returns instead of jumping, so the kernel restores the signal mask.
void onFault(int signal, siginfo_t* info, void* context) {
  allowUnalignedAccess();
  const bool raised_by_cpu = info->si_code > 0;
  if (raised_by_cpu &&
      skipGuardedLoad(static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP])) {
    return;
  }
  const struct sigaction& previous = signal == SIGSEGV ? previous_segv : previous_bus;
  if (!hasHandler(previous)) {
    changeSignalAction(signal, &previous, nullptr);
    if (!raised_by_cpu) (void)raise(signal);  // A real fault happens again by itself.
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, info, context);
  } else {
    previous.sa_handler(signal);
  }
}

void guard(int signal, struct sigaction& previous) {
  changeSignalAction(signal, nullptr, &previous);
  struct sigaction action = previous;
  action.sa_sigaction = onFault;
  action.sa_flags |= SA_SIGINFO;
  changeSignalAction(signal, &action, nullptr);
}

}  // namespace

void installFaultGuard() {
  if (peek_detail::guard_installed) return;
  AddressRange code{~Address{0}, 0};
  for (const GuardedLoad& row : std::span(kFirstGuardedLoad, kEndOfGuardedLoads)) {
    if (resolve(row.load) < code.begin) code.begin = resolve(row.load);
    if (resolve(row.resume) > code.end) code.end = resolve(row.resume);
  }
  guarded_code = code;
  guard(SIGSEGV, previous_segv);
  guard(SIGBUS, previous_bus);
  peek_detail::guard_installed = true;
  (void)peek(addressOf(&code));  // Keeps the section in a program with no other guarded load.
}

}  // namespace jloupe::agent
