#pragma once

#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

#include <cstddef>
#include <string>
#include <vector>

namespace jloupe::agent {

// Signal-safe.
inline pid_t currentThreadId() {
  return static_cast<pid_t>(syscall(SYS_gettid));
}

// What /proc says about this process. All are empty where it is not mounted.
std::size_t countThreads();
std::vector<pid_t> listThreads();  // Sorted.
std::string kernelNameOf(pid_t thread);
std::string readTaskFile(pid_t thread, const char* name);  // One of a single line.

// Whether a seccomp filter judges this thread's system calls.
bool isUnderSeccomp();

}  // namespace jloupe::agent
