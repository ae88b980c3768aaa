#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/os/file_locks.h"

namespace jloupe::tool {

// Throws Failure unless a file of this name can be made.
void requireCreatable(const std::filesystem::path& file);

// TMPDIR, else /tmp.
std::filesystem::path temporaryFolder();

// A name for a new recording, which no other command or JVM takes while this object lives.
struct ReservedName {
  std::string path;
  Reservation reservation;
};

// `wanted`, or NAME-PID.jfr and so on if that is in use. Throws Failure.
ReservedName reserveName(const std::string& wanted, pid_t pid);

// For the user, when `got` is not the name that they asked for.
std::string describeOtherName(const std::string& wanted, const std::string& got);

// Frees a reserved name. The earlier file is put back unless a new recording takes its place.
class EarlierRecording {
 public:
  explicit EarlierRecording(std::string file);  // Throws Failure.
  ~EarlierRecording();
  EarlierRecording(const EarlierRecording&) = delete;
  EarlierRecording& operator=(const EarlierRecording&) = delete;

  // A new recording has begun, so the earlier one is set aside for good.
  void keep();

 private:
  std::string file_;
  std::string waiting_;  // Where the earlier file is meanwhile. Empty if there is none.
};

// An empty file that only this user can open, and that goes with this object.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view purpose);  // Throws Failure.
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// What the JVMs of one command tell it, in two files that they append to.
class JvmReports {
 public:
  // Each JVM lists its recording there, so that no stale file is taken for one.
  [[nodiscard]] const std::string& manifestPath() const { return manifest_.path(); }
  [[nodiscard]] const std::string& messagesPath() const { return messages_.path(); }

  // In the order of their start. Those below the working folder are relative to it.
  [[nodiscard]] std::vector<std::string> recordings() const;
  // What the agents said on their JVMs' standard error, each sentence once.
  [[nodiscard]] std::vector<std::string> messages() const;

 private:
  TemporaryFile manifest_{"manifest"};
  TemporaryFile messages_{"messages"};
};

}  // namespace jloupe::tool
