#include "agent/output/own_files.h"

#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "common/os/file_locks.h"
#include "common/os/file_names.h"

namespace jloupe::agent {
namespace {

std::mutex process_files_mutex;
OwnFiles* const process_files =
    new OwnFiles(std::nullopt);  // Never freed: threads outlive destructors.

}  // namespace

void OwnFiles::add(const std::string& path) {
  // With no limit on their size, this bounds the list.
  constexpr std::size_t kRemembered = 4096;
  remove(path);
  File file{path, {}};
  if (lstat(path.c_str(), &file.status) != 0 || !S_ISREG(file.status.st_mode)) return;
  total_ += file.status.st_size;
  files_.push_back(std::move(file));
  if (!max_total_ && files_.size() > kRemembered) dropOldest();
}

void OwnFiles::remove(const std::string& path) {
  const auto file = std::ranges::find(files_, path, &File::path);
  if (file == files_.end()) return;
  total_ -= file->status.st_size;
  files_.erase(file);
}

bool OwnFiles::has(const std::string& path) const {
  const auto file = std::ranges::find(files_, path, &File::path);
  return file != files_.end() && isUnchanged(*file);
}

void OwnFiles::makeRoom(std::uint64_t open_file_size) {
  while (max_total_ && !files_.empty() && total_ + open_file_size > *max_total_) {
    const File& oldest = files_.front();
    if (isUnchanged(oldest) && !isLocked(oldest.path)) unlink(oldest.path.c_str());
    dropOldest();
  }
}

// The inode alone does not tell: a new file often gets the number of one just deleted.
bool OwnFiles::isUnchanged(const File& file) {
  const struct stat& then = file.status;
  struct stat now {};
  return lstat(file.path.c_str(), &now) == 0 && isSameFile(now, then) &&
         now.st_size == then.st_size && now.st_mtim.tv_sec == then.st_mtim.tv_sec &&
         now.st_mtim.tv_nsec == then.st_mtim.tv_nsec;
}

void OwnFiles::dropOldest() {
  total_ -= files_.front().status.st_size;
  files_.pop_front();
}

void noteWrittenByThisProcess(const std::string& path) {
  const std::scoped_lock lock(process_files_mutex);
  process_files->add(followLinks(path));
}

bool wasWrittenByThisProcess(const std::string& path) {
  const std::scoped_lock lock(process_files_mutex);
  return process_files->has(followLinks(path));
}

}  // namespace jloupe::agent
