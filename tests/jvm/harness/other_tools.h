#pragma once

#include <cstdlib>

#include "jvm/harness/jvm_test.h"

namespace jloupe {

// What starts a JVM so that it finds Debian's hsdis, where it needs one.
inline Words withHsdis(const Jdk& jdk, const std::filesystem::path& folder) {
  if (jdk.version >= 13) return {};  // It prints hex by itself.
  std::filesystem::create_symlink("/usr/lib/x86_64-linux-gnu/libhsdis.so.0",
                                  folder / "hsdis-amd64.so");
  return {"env", "LD_LIBRARY_PATH=" + folder.string()};
}

// The stand-in for xctrace needs this. A kernel may allow a user the events, but not all that perf
// asks for with them.
inline bool perfMayRecord(const std::filesystem::path& folder) {
  const Words probe{"perf", "record", "-N", "-e", "cpu-clock:u", "-o", "/dev/null", "true"};
  return Process(probe, folder).wait().err.find("Access to performance") == std::string::npos;
}

// What starts a command that finds the tool and the stand-in for xctrace.
inline Words withXctrace(const std::filesystem::path& folder) {
  const char* path = std::getenv("PATH");
  return {"env", "PATH=" JLOUPE_SOURCE "/tests/jvm/stand_in:" + (folder / "bin").string() + ":" +
                     (path == nullptr ? "" : path)};
}

}  // namespace jloupe
