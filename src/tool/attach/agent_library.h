#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tool/attach/process/process_files.h"

namespace jloupe::tool::attach {

// The agent's soname. The dynamic loader finds a loaded agent by it, even if the file is gone.
constexpr const char* kLoadedAgent = "libjloupe.so";

// The agent where a JVM can load it: in place if the JVM sees that very file, else in a copy that
// lasts as long as this object.
class AgentLibrary {
 public:
  // Throws Failure.
  AgentLibrary(const Process& jvm, const ProcessFiles& files, const std::filesystem::path& agent);

  [[nodiscard]] const std::string& pathForJvm() const { return path_; }

  // A JVM that has not answered may try the path later, and must not find another user's there.
  void keepPathTaken(bool keep);

 private:
  void copy(const Handle& agent, const ProcessFiles& files, const char* parent);

  std::optional<PrivateFolder> folder_;
  std::string path_;
};

}  // namespace jloupe::tool::attach
