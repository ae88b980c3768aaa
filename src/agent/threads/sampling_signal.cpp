#include "agent/threads/sampling_signal.h"

#include <pthread.h>

#include <array>
#include <atomic>

#include "agent/os/signals.h"

namespace jloupe::agent {
namespace {

// SIGURG is ignored by default, so one that is still pending across an exec, or after a library has
// reset the handlers, kills nothing. Other profilers want SIGPROF. Real-time signals would queue
// without bound on a thread that blocks them.
constexpr std::array kCandidates{SIGURG, SIGSTKFLT, SIGVTALRM, SIGPROF};

std::atomic<int> claimed{0};
thread_local int blocked_for_fork = 0;

// Kernels before 4.19 start a fork again when a signal arrives, so that of a large heap never ends.
void blockForFork() {
  const int signal = claimed;
  blocked_for_fork = setSignalBlocked(signal, true) ? 0 : signal;
}

void unblockAfterFork() {
  if (blocked_for_fork != 0) setSignalBlocked(blocked_for_fork, false);
}

bool claim(int signal, SignalHandler handler) {
  struct sigaction action {};
  if (sigaction(signal, nullptr, &action) != 0) return false;
  if (hasHandler(action) && action.sa_sigaction != handler) return false;

  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;  // Go code has no room on its own stacks.
  // No other handler may run, and perhaps never return, while a walk holds its part of the store.
  sigfillset(&action.sa_mask);
  sigdelset(&action.sa_mask, SIGSEGV);
  sigdelset(&action.sa_mask, SIGBUS);
  if (sigaction(signal, &action, nullptr) != 0) return false;
  if (claimed.exchange(signal) == 0) {
    pthread_atfork(blockForFork, unblockAfterFork, unblockAfterFork);
  }
  return true;
}

}  // namespace

int claimSamplingSignal(int wanted, SignalHandler handler) {
  if (wanted != 0) return claim(wanted, handler) ? wanted : 0;
  for (const int signal : kCandidates) {
    if (claim(signal, handler)) return signal;
  }
  return 0;
}

bool isStillHandledBy(int signal, SignalHandler handler) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_sigaction == handler;
}

}  // namespace jloupe::agent
