#pragma once

#include <ostream>
#include <string>

#include "jvm/harness/jvm_test.h"

// What a process holds, as /proc shows it.

namespace jloupe {

struct Resources {
  std::size_t descriptors;
  std::size_t threads;
  std::size_t timers;

  bool operator==(const Resources&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Resources& used);

Resources resourcesOf(const std::string& pid);
Words openFilesOf(const std::string& pid);
// `field` is one of /proc/PID/status, with its colon.
long kilobytesOf(const std::string& pid, const std::string& field);
// The CPU time of a process or thread, from its folder in /proc. It is short by up to 20 ms.
double coarseCpuOf(const std::filesystem::path& task);

// A JVM that starts no thread of its own accord, and whose heap is all resident.
Launch steadyService();

}  // namespace jloupe
