#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace jloupe::tool {

std::vector<std::string> currentEnvironment();

// A command that runs on our terminal and in our process group, as if the shell had started it.
// While this object lives, SIGINT, SIGTERM and SIGHUP do not end us. They go to the command and to
// what it started, whose JVMs then end their recordings in order.
class Child {
 public:
  // Throws Failure if the command cannot be started.
  Child(std::vector<std::string> command, std::vector<std::string> environment,
        bool stdout_to_stderr);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // The status that a shell would give, once the command has ended. May return early without one.
  std::optional<int> wait(std::chrono::milliseconds timeout);

 private:
  void passOn(const siginfo_t& signal);
  void reap();

  pid_t pid_ = 0;
  sigset_t awaited_{};
  sigset_t earlier_mask_{};
  std::optional<int> status_;
  int interruptions_ = 0;
  std::chrono::steady_clock::time_point ended_;
};

}  // namespace jloupe::tool
