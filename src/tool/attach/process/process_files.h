#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/attach/process/process.h"

namespace jloupe::tool::attach {

// The files as a process sees them, reached with its owner's rights. No link leads out of its root.
class ProcessFiles {
 public:
  explicit ProcessFiles(const Process& process);  // Throws Failure.

  [[nodiscard]] const Owner& owner() const { return owner_; }
  // If not, no file is found.
  [[nodiscard]] bool isVisible() const { return static_cast<bool>(root_); }

  // With O_PATH, so that a device or a FIFO is not opened. A relative path starts from the
  // process's working folder.
  [[nodiscard]] Handle find(std::string_view path) const;
  // Only a regular file.
  [[nodiscard]] Handle openToRead(std::string_view path) const;

 private:
  Owner owner_;
  Handle root_;
  std::string working_folder_;
};

// A new folder among a process's files that only its owner can enter. It goes with this object.
class PrivateFolder {
 public:
  // Throws std::system_error.
  PrivateFolder(const ProcessFiles& files, const std::string& parent);
  ~PrivateFolder();  // NOLINT(bugprone-exception-escape)
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;

  struct Entry {
    std::string for_us;
    std::string for_process;
  };

  // The paths of a file that the caller will make. It is removed with the folder.
  Entry add(const std::string& name);

  // Keeps the folder, emptied, so that no other user can take its name.
  void keepName(bool keep) { keeps_name_ = keep; }

 private:
  Owner owner_;
  Handle parent_;
  std::string name_;
  std::string path_;
  Handle folder_;
  std::vector<std::string> entries_;
  bool keeps_name_ = false;
};

// ".jloupe-" and letters that cannot be guessed.
std::string temporaryName();

}  // namespace jloupe::tool::attach
