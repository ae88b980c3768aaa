#include "common/os/file_locks.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "common/os/file_names.h"

namespace jloupe {
namespace {

std::string lockFileOf(const std::string& path) {
  return hiddenBeside(path, ".lock");
}

}  // namespace

bool isAt(int file, const std::string& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file, &opened) == 0 && lstat(path.c_str(), &named) == 0 && isSameFile(opened, named);
}

bool lockFile(int file) {
  return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool isLocked(const std::string& path) {
  // Merely opening a device or a FIFO has effects.
  if (struct stat status{}; stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return false;
  }
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return file && flock(file.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool isReserved(const std::string& path) {
  return isLocked(lockFileOf(path));
}

std::optional<Reservation> Reservation::tryToMake(const std::string& path) {
  constexpr int kFlags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  const std::string lock_path = lockFileOf(path);
  Descriptor lock(open(lock_path.c_str(), O_RDWR | O_CREAT | kFlags, 0644));
  if (!lock) lock = Descriptor(open(lock_path.c_str(), O_RDONLY | kFlags));  // Another user's.
  // An owner that was just leaving has deleted the lock file that was opened here.
  if (lock && (!lockFile(lock.get()) || !isAt(lock.get(), lock_path))) return std::nullopt;
  return Reservation(lock_path, std::move(lock));
}

Reservation::~Reservation() {
  if (lock_ && isAt(lock_.get(), lock_path_)) unlink(lock_path_.c_str());
}

}  // namespace jloupe
