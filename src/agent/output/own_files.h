#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

namespace jloupe::agent {

// The finished files of one series, oldest first.
class OwnFiles {
 public:
  explicit OwnFiles(std::optional<std::uint64_t> max_total) : max_total_(max_total) {}

  void add(const std::string& path);
  void remove(const std::string& path);  // From the list only.

  // Whether the file at `path` is one of them, and nobody has changed it.
  [[nodiscard]] bool has(const std::string& path) const;

  // Deletes the oldest until the rest and the open file fit the limit.
  void makeRoom(std::uint64_t open_file_size);

 private:
  struct File {
    std::string path;
    struct stat status;
  };

  static bool isUnchanged(const File& file);
  void dropOldest();

  std::optional<std::uint64_t> max_total_;
  std::deque<File> files_;
  std::uint64_t total_ = 0;
};

// Whether a file is one that this process has finished, in any of its recordings, and nobody has
// changed since. For any thread.
void noteWrittenByThisProcess(const std::string& path);
bool wasWrittenByThisProcess(const std::string& path);

}  // namespace jloupe::agent
