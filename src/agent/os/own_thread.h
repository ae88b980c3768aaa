#pragma once

#include <pthread.h>

#include <functional>
#include <optional>

namespace jloupe::agent {

// Returns 0 or an error number. The new thread takes none of the signals meant for the JVM.
int createOwnThread(pthread_t& thread, void* (*run)(void*), void* argument);

// On the thread itself. The name tells the ledgers, and `jloupe stat`, whose time it uses.
void nameOwnThread(const char* name);

// Whether the calling thread has done that.
bool isOwnThread();

// Does all of the above for one function, whose exceptions end only the thread.
class OwnThread {
 public:
  OwnThread() = default;
  ~OwnThread() { join(); }
  OwnThread(const OwnThread&) = delete;
  OwnThread& operator=(const OwnThread&) = delete;

  [[nodiscard]] bool start(const char* name, std::function<void()> body);
  [[nodiscard]] bool isStarted() const { return thread_.has_value(); }
  void join();

 private:
  const char* name_ = nullptr;
  std::function<void()> body_;
  std::optional<pthread_t> thread_;
};

}  // namespace jloupe::agent
