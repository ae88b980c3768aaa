#include "agent/os/fault_guard.h"

#include <ucontext.h>

#include <csignal>

#include "agent/arch/machine.h"
#include "agent/arch/peek.h"
#include "agent/os/signals.h"

namespace jloupe::agent {
namespace {

struct sigaction previous_segv;
struct sigaction previous_bus;
decltype(&sigaction) restore_action;  // Looked up before a handler needs it.

// Returns instead of jumping, so the kernel restores the signal mask.
void onFault(int signal, siginfo_t* info, void* context) {
  arch::allowUnalignedAccess();
  const bool raised_by_cpu = info->si_code > 0;
  if (raised_by_cpu && arch::skipGuardedLoad(static_cast<ucontext_t*>(context)->uc_mcontext)) {
    return;
  }
  const struct sigaction& previous = signal == SIGSEGV ? previous_segv : previous_bus;
  if (!hasHandler(previous)) {
    restore_action(signal, &previous, nullptr);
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
  arch::findGuardedLoads();
  restore_action = libcSigaction();
  guard(SIGSEGV, previous_segv);
  guard(SIGBUS, previous_bus);
  peek_detail::guard_installed = true;
}

}  // namespace jloupe::agent
