#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/attach/channel.h"
#include "tool/attach/process/process.h"
#include "tool/profile/units.h"

namespace jloupe::tool::attach {

// As the JVM tells it. The texts may hold anything, so the path is for showing, not for opening.
struct RemoteRecording {
  std::uint64_t number = 0;
  std::string path;
  bool finished = false;
  std::uint64_t samples = 0;
  bool has_calls = false;
  Duration elapsed{};
  Duration interval{};
  std::string clock;
  std::vector<std::string> warnings;
  std::uint64_t compile_id = 0;
  std::string problem{};  // Why samples do not reach the file at the moment.
};

// The agent in a running JVM. Every call throws Failure, also for an error inside the agent.
class RemoteAgent {
 public:
  RemoteAgent(Process jvm, std::filesystem::path library)
      : jvm_(std::move(jvm)), library_(std::move(library)) {}

  [[nodiscard]] const Process& jvm() const { return jvm_; }

  // The agent writes through `file`, and keeps `path` to tell who asks.
  [[nodiscard]] RemoteRecording start(const std::string& options, const std::string& path,
                                      const Handle& file) const;

  // Has the JVM discard code that lacks debug info, if it has any. Returns its newest compile id.
  [[nodiscard]] std::uint64_t recompile() const;

  // Nothing if there is no recording, or not that one. No agent is loaded for these.
  [[nodiscard]] std::optional<RemoteRecording> stop(std::optional<std::uint64_t> number = {}) const;
  [[nodiscard]] std::optional<RemoteRecording> dump() const;
  [[nodiscard]] std::optional<RemoteRecording> status() const;

 private:
  [[nodiscard]] std::optional<RemoteRecording> askIfLoaded(const channel::Message& request) const;
  [[nodiscard]] std::optional<RemoteRecording> ask(const channel::Message& request, int file) const;

  Process jvm_;
  std::filesystem::path library_;
};

}  // namespace jloupe::tool::attach
