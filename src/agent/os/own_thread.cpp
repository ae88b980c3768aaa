#include "agent/os/own_thread.h"

#include <sys/prctl.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <exception>
#include <initializer_list>
#include <utility>

namespace jloupe::agent {
namespace {

thread_local bool is_own_thread = false;

// Returns 0 or an error number.
int createOwnThread(pthread_t& thread, void* (*run)(void*), void* argument) {
  constexpr std::size_t kStackSize = std::size_t{1} << 20;
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) {
    sigdelset(&blocked, fault);
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  sigset_t before;
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  const int error = pthread_create(&thread, &attributes, run, argument);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_attr_destroy(&attributes);
  return error;
}

}  // namespace

bool isOwnThread() {
  return is_own_thread;
}

bool OwnThread::start(const char* name, std::function<void()> body) {
  name_ = name;
  body_ = std::move(body);
  const auto run = [](void* argument) -> void* {
    const auto& self = *static_cast<OwnThread*>(argument);
    prctl(PR_SET_NAME, self.name_);
    is_own_thread = true;
    try {
      self.body_();
    } catch (const std::exception&) {
      // Out of memory. The JVM must not end of that.
    }
    return nullptr;
  };
  pthread_t thread{};
  const int error = createOwnThread(thread, run, this);
  if (error == 0) thread_ = thread;
  errno = error;
  return isStarted();
}

void OwnThread::join() {
  if (const auto thread = std::exchange(thread_, std::nullopt)) pthread_join(*thread, nullptr);
}

}  // namespace jloupe::agent
