#include "agent/os/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <memory>

#include "common/os/descriptor.h"

namespace jloupe::agent {

std::size_t countThreads() {
  constexpr nlink_t kOwnLinks = 2;
  struct stat folder {};
  const bool is_known = stat("/proc/self/task", &folder) == 0 && folder.st_nlink >= kOwnLinks;
  return is_known ? folder.st_nlink - kOwnLinks : 0;
}

std::vector<pid_t> listThreads() {
  std::vector<pid_t> threads;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc/self/task"), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    pid_t thread = 0;
    std::from_chars(entry->d_name, entry->d_name + std::strlen(entry->d_name), thread);
    if (thread > 0) threads.push_back(thread);
  }
  std::ranges::sort(threads);
  return threads;
}

std::string kernelNameOf(pid_t thread) {
  return readTaskFile(thread, "comm");
}

std::string readTaskFile(pid_t thread, const char* name) {
  const std::string path = "/proc/self/task/" + std::to_string(thread) + "/" + name;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> line{};
  const ssize_t length = read(file.get(), line.data(), line.size());
  return length > 0 ? std::string(line.data(), length - 1) : std::string();
}

bool isUnderSeccomp() {
  return prctl(PR_GET_SECCOMP) > 0;
}

}  // namespace jloupe::agent
