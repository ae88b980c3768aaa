#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "common/os/file_locks.h"
#include "tool/attach/remote_agent.h"
#include "tool/launch/agent.h"

namespace jloupe::tool {

// A recording in a running JVM, into a file that we opened for it. It outlives this object.
class StartedRecording {
 public:
  // The file takes its name, and an earlier one is set aside, only once the agent has agreed.
  // Throws Failure.
  StartedRecording(const attach::RemoteAgent& agent, const AgentRequest& request,
                   const std::filesystem::path& wanted);

  // NAME-PID.jfr if another JVM is recording to the wanted file.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const attach::RemoteRecording& atStart() const { return at_start_; }

  // Told without disturbing the JVM. False where the file system has no locks.
  [[nodiscard]] bool hasEnded();

  // True once for each time that the file stops growing. The agent appends to it each second.
  [[nodiscard]] bool hasJustStalled();

  // After the end. Returns where the file is now, and brings it back if it was deleted and the JVM
  // could not make another. Throws Failure.
  [[nodiscard]] std::string recover();

 private:
  void followReplacement();

  std::optional<Reservation> reservation_;
  std::filesystem::path file_;
  attach::RemoteRecording at_start_;
  attach::Handle watch_;
  off_t size_ = 0;
  std::optional<std::chrono::steady_clock::time_point> stalls_at_;
};

}  // namespace jloupe::tool
