#include "common/os/earlier_file.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <vector>

#include "common/os/file_locks.h"
#include "common/os/file_names.h"
#include "common/os/recording_probe.h"

namespace jloupe {
namespace {

constexpr std::size_t kDateLength = std::string_view("20260131-235959").size();

std::string unfinishedPrefix(const std::string& name) {
  return stemOf(name) + ".unfinished-";
}

// The paths of the unfinished recordings that once had this name, oldest first.
std::vector<std::string> unfinishedRecordingsOf(const std::string& name) {
  const std::string prefix = unfinishedPrefix(name);
  const std::string extension = extensionOf(name);
  std::vector<std::pair<std::uint64_t, std::string>> found;
  for (const std::string& path : pathsBeside(name)) {
    if (!path.starts_with(prefix) || !path.ends_with(extension)) continue;
    const std::size_t date_end = path.size() - extension.size();
    if (date_end < prefix.size() + kDateLength ||
        path.find_first_not_of("0123456789-", prefix.size()) < date_end) {
      continue;
    }
    const std::optional<RecordingProbe> recording = probeRecording(path);
    if (recording && !recording->is_finished) found.emplace_back(recording->start, path);
  }
  std::ranges::sort(found);
  std::vector<std::string> paths;
  paths.reserve(found.size());
  for (auto& [start, path] : found) paths.push_back(std::move(path));
  return paths;
}

// The date is that of the last write, and so within a second of the JVM's death.
std::string freeDatedName(const std::string& file, const std::string& name) {
  struct stat status {};
  lstat(file.c_str(), &status);
  std::tm fields{};
  localtime_r(&status.st_mtime, &fields);
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y%m%d-%H%M%S", &fields);
  for (int number = 1;; ++number) {
    std::string path = unfinishedPrefix(name) + date.data() +
                       (number == 1 ? "" : "-" + std::to_string(number)) + extensionOf(name);
    if (lstat(path.c_str(), &status) != 0) return path;
  }
}

Descriptor nameIsTaken() {
  errno = EEXIST;
  return {};
}

}  // namespace

bool setAside(const std::string& file, const std::string& name) {
  const std::optional<RecordingProbe> recording = probeRecording(file);
  if (!recording || recording->is_finished) {
    return std::rename(file.c_str(), (name + ".old").c_str()) == 0;
  }
  const std::vector<std::string> earlier = unfinishedRecordingsOf(name);
  if (std::rename(file.c_str(), freeDatedName(file, name).c_str()) != 0) return false;
  for (std::size_t i = 0; i + kMostUnfinishedRecordings <= earlier.size(); ++i) {
    if (!isLocked(earlier[i])) unlink(earlier[i].c_str());
  }
  return true;
}

Descriptor takeName(const std::string& path, EarlierFile earlier) {
  // Opening a FIFO that nobody reads would wait for ever without O_NONBLOCK.
  constexpr int kFlags = O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  constexpr int kMostRounds = 10;  // Each further one needs another process to take the name.
  mode_t mode = 0666;
  for (int round = 0; round < kMostRounds; ++round) {
    if (!targetOfLink(path).empty()) {
      if (earlier == EarlierFile::Stays || !setAside(path, path)) break;
      continue;
    }
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | kFlags, mode));
    const bool is_writable = static_cast<bool>(file);
    if (!is_writable) {
      if (const int error = errno; error != EACCES || access(path.c_str(), F_OK) != 0) {
        errno = error;
        return file;
      }
      file = Descriptor(open(path.c_str(), O_RDONLY | kFlags));
    }
    struct stat status {};
    if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !lockFile(file.get())) break;
    if (!isAt(file.get(), path)) continue;  // Whoever had the lock has set it aside.
    if (is_writable && (status.st_size == 0 || earlier == EarlierFile::IsReplaced)) return file;
    if (earlier == EarlierFile::Stays || !setAside(path, path)) break;
    mode = (status.st_mode & 0666) | S_IRUSR | S_IWUSR;
  }
  return nameIsTaken();
}

}  // namespace jloupe
