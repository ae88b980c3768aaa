#include "tool/export/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <optional>
#include <random>
#include <utility>

#include "common/os/file_locks.h"
#include "tool/profile/errors.h"

namespace jloupe::tool {
namespace {

std::atomic<const char*> draft_to_remove = nullptr;

void removeDraftAndDie(int signal_number) {
  if (const char* draft = draft_to_remove.load()) unlink(draft);
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

Failure cannotWrite(const std::string& path) {
  return Failure(fmt::format("cannot write {}: {}.", path, describeErrno(errno)),
                 "Choose another file with -o.");
}

void requireNotInUse(const std::string& path) {
  if (!isInUse(path)) return;
  throw Failure(fmt::format("{} is being recorded to.", path),
                "Choose another file with -o, or end that recording first.");
}

// The widest mode that shows nobody more than the inputs do, for a file of that group. A pipe says
// nothing about the file behind it.
mode_t modeWithin(std::span<const std::string> inputs, std::optional<gid_t> group) {
  mode_t mode = 0777;
  for (const std::string& input : inputs) {
    struct stat status {};
    const int result = input == "-" ? fstat(STDIN_FILENO, &status) : stat(input.c_str(), &status);
    if (result != 0 || !S_ISREG(status.st_mode)) continue;
    const mode_t for_everybody = status.st_mode & (status.st_mode >> 3) & S_IRWXO;
    const bool has_same_group = group.value_or(status.st_gid) == status.st_gid;
    mode &= S_IRWXU | (has_same_group ? status.st_mode : for_everybody << 3 | for_everybody);
  }
  return mode;
}

// A new file's group is known only once it exists, and by then somebody may have opened it.
int createWithin(const std::string& path, mode_t mode, std::span<const std::string> inputs) {
  constexpr int kFlags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  Descriptor file(open(path.c_str(), kFlags, mode & modeWithin(inputs, std::nullopt)));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) return file.release();
  const mode_t allowed = modeWithin(inputs, status.st_gid);
  if ((status.st_mode & 0777 & ~allowed) == 0) return file.release();
  unlink(path.c_str());
  return open(path.c_str(), kFlags, mode & allowed);
}

}  // namespace

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs)
    : path_(path),
      descriptor_(open(inputs)),
      output_(descriptor_, path == "-" ? "standard output" : path) {
  if (descriptor_ < 0) throw cannotWrite(path);
  if (draft_.empty()) return;
  draft_to_remove = draft_.c_str();
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal_number, removeDraftAndDie) == SIG_IGN)
      std::signal(signal_number, SIG_IGN);
  }
}

int OutputFile::open(std::span<const std::string> inputs) {
  if (path_ == "-" || path_ == "/dev/stdout") return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  struct stat earlier {};
  const bool exists = stat(path_.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) return ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (exists && access(path_.c_str(), W_OK) != 0) return -1;
  if (exists) path_ = std::filesystem::canonical(path_);  // A link keeps pointing at the result.
  requireNotInUse(path_);
  draft_ = std::filesystem::path(path_).replace_filename(
      fmt::format(".jloupe-{:08x}.tmp", std::random_device()()));
  return createWithin(draft_, exists ? earlier.st_mode & 0777 : 0666, inputs);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
  draft_to_remove = nullptr;
}

void OutputFile::commit() {
  output_.flush();
  if (close(std::exchange(descriptor_, -1)) != 0) throw cannotWrite(path_);
  if (draft_.empty()) return;
  requireNotInUse(path_);  // A recording may have begun meanwhile.
  if (rename(draft_.c_str(), path_.c_str()) != 0) throw cannotWrite(path_);
}

}  // namespace jloupe::tool
