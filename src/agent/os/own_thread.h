#pragma once

#include <pthread.h>

#include <functional>
#include <optional>

namespace jloupe::agent {

// Whether the calling thread is an OwnThread.
bool isOwnThread();

// A thread of the profiler's, which takes none of the signals meant for the JVM. It runs one
// function, whose exceptions end only the thread.
class OwnThread {
 public:
  OwnThread() = default;
  ~OwnThread() { join(); }
  OwnThread(const OwnThread&) = delete;
  OwnThread& operator=(const OwnThread&) = delete;

  // The name tells the ledgers, and `jloupe stat`, whose time the thread uses. False, with errno
  // set, if the system refuses.
  [[nodiscard]] bool start(const char* name, std::function<void()> body);
  [[nodiscard]] bool isStarted() const { return thread_.has_value(); }
  void join();

 private:
  const char* name_ = nullptr;
  std::function<void()> body_;
  std::optional<pthread_t> thread_;
};

}  // namespace jloupe::agent
