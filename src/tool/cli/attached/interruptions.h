#pragma once

#include <chrono>
#include <csignal>

namespace jloupe::tool {

// While this lives, Ctrl-C, SIGTERM and SIGHUP wait their turn, so that nothing is left half done
// in the JVM's /tmp. One that was not taken with await() ends the tool afterwards.
class Interruptions {
 public:
  Interruptions() {
    sigemptyset(&held_);
    sigaddset(&held_, SIGINT);
    sigaddset(&held_, SIGTERM);
    struct sigaction hangup {};
    sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) sigaddset(&held_, SIGHUP);  // As it is under nohup.
    sigprocmask(SIG_BLOCK, &held_, &before_);
  }
  ~Interruptions() { sigprocmask(SIG_SETMASK, &before_, nullptr); }
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;

  // Whether one came within that time, which is less than a second.
  [[nodiscard]] bool await(std::chrono::nanoseconds time) const {
    const timespec limit{0, time.count()};
    return sigtimedwait(&held_, nullptr, &limit) > 0;
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

}  // namespace jloupe::tool
