#include "common/os/file_names.h"

#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <memory>

namespace jloupe {
namespace {

// Linux's rule for fs.protected_symlinks: in a folder such as /tmp, anybody can lay a link.
bool isTrustedLink(const std::string& path) {
  struct stat link {};
  struct stat folder {};
  if (lstat(path.c_str(), &link) != 0 || !S_ISLNK(link.st_mode) ||
      stat((folderOf(path) + ".").c_str(), &folder) != 0) {
    return false;
  }
  constexpr mode_t kOpenToAll = S_ISVTX | S_IWOTH;
  return (folder.st_mode & kOpenToAll) != kOpenToAll || link.st_uid == geteuid() ||
         link.st_uid == folder.st_uid;
}

}  // namespace

std::string folderOf(const std::string& path) {
  return path.substr(0, path.rfind('/') + 1);
}

std::string fileNameOf(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

std::string stemOf(const std::string& path) {
  const auto isExtension = [&](std::size_t dot) {
    return dot != std::string::npos && dot > path.rfind('/') + 1;
  };
  const std::size_t dot = path.rfind('.');
  if (!isExtension(dot)) return path;
  // A number before .gz, as in app.1.gz, tells files apart and so belongs to the stem.
  const std::size_t inner = path.rfind('.', dot - 1);
  const bool is_double = strcasecmp(&path[dot], ".gz") == 0 && isExtension(inner) &&
                         path.find_first_of("0123456789", inner) == std::string::npos;
  return path.substr(0, is_double ? inner : dot);
}

std::string extensionOf(const std::string& path) {
  return path.substr(stemOf(path).size());
}

std::string hiddenBeside(const std::string& path, std::string_view suffix) {
  return (folderOf(path) + "." + fileNameOf(path)).append(suffix);
}

std::string alternativeName(const std::string& path, pid_t pid, int attempt) {
  if (attempt == 0) return path;
  std::string suffix = "-" + std::to_string(pid);
  if (attempt > 1) suffix += "-" + std::to_string(attempt);
  return stemOf(path) + suffix + extensionOf(path);
}

std::string targetOfLink(const std::string& path) {
  std::array<char, PATH_MAX> target{};
  const ssize_t size = readlink(path.c_str(), target.data(), target.size());
  return size <= 0 ? "" : std::string(target.data(), size);
}

std::string followLinks(std::string path) {
  constexpr int kMostLinks = 40;  // As in the kernel.
  for (int links = 0; links < kMostLinks && isTrustedLink(path); ++links) {
    const std::string target = targetOfLink(path);
    path = target.starts_with('/') ? target : folderOf(path).append(target);
  }
  return path;
}

std::vector<std::string> pathsBeside(const std::string& path) {
  const std::string folder = folderOf(path);
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir((folder + ".").c_str()), closedir);
  std::vector<std::string> paths;
  while (const dirent* entry = entries ? readdir(entries.get()) : nullptr) {
    paths.push_back(folder + entry->d_name);
  }
  return paths;
}

}  // namespace jloupe
