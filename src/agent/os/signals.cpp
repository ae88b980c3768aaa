#include "agent/os/signals.h"

#include <dlfcn.h>
#include <pthread.h>

namespace jloupe::agent {

decltype(&sigaction) libcSigaction() {
  static const auto real = [] {
    void* libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
    void* found = libc != nullptr ? dlsym(libc, "sigaction") : nullptr;
    return found != nullptr ? reinterpret_cast<decltype(&sigaction)>(found) : &sigaction;
  }();
  return real;
}

bool setSignalBlocked(int signal, bool blocked) {
  sigset_t one;
  sigset_t before;
  sigemptyset(&one);
  sigaddset(&one, signal);
  pthread_sigmask(blocked ? SIG_BLOCK : SIG_UNBLOCK, &one, &before);
  return sigismember(&before, signal) == 1;
}

}  // namespace jloupe::agent
