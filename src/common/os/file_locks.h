#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <optional>
#include <string>

#include "common/os/descriptor.h"

// Who is using a recording's name. An agent locks its file for as long as it records, and
// `jloupe record` reserves the name until it has printed the summary. Both end with their process.
// On a file system without locks, nothing seems to be in use.

namespace jloupe {

inline bool isSameFile(const struct stat& one, const struct stat& other) {
  return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

// Whether the open `file` is what `path` names now.
bool isAt(int file, const std::string& path);

// False if somebody else has locked the file.
bool lockFile(int file);

bool isLocked(const std::string& path);
bool isReserved(const std::string& path);
inline bool isInUse(const std::string& path) {
  return isLocked(path) || isReserved(path);
}

// Keeps other commands and JVMs from a name, also while no JVM writes to it.
class Reservation {
 public:
  // Nothing if the name is reserved already. It throws no error: a folder that takes no lock file
  // takes no recording either, and the message about that is the clearer one.
  static std::optional<Reservation> tryToMake(const std::string& path);

  Reservation(Reservation&&) = default;
  Reservation& operator=(Reservation&&) = delete;
  ~Reservation();

 private:
  Reservation(std::string lock_path, Descriptor lock)
      : lock_path_(std::move(lock_path)), lock_(std::move(lock)) {}

  std::string lock_path_;
  Descriptor lock_;
};

}  // namespace jloupe
