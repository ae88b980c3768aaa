#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "agent/os/clocks.h"
#include "agent/output/tool_process.h"
#include "agent/store/warnings.h"

namespace jloupe::agent {

// Both paths are absolute.
struct Conversion {
  std::string recording;
  std::string output;
  std::vector<std::string> arguments{};  // The format, and its options.
  bool was_moved = false;  // Somebody has moved the recording, so it is theirs to delete.
};

// Runs `jloupe convert` in child processes. A conversion that fails becomes a warning.
class Converter {
 public:
  static constexpr std::chrono::seconds kTimeLimit = kToolTimeLimit;

  Converter(std::string tool, Warnings& warnings, Nanos time_limit = kTimeLimit)
      : tool_(std::move(tool)), warnings_(warnings), time_limit_(time_limit) {}

  // False if no child was started.
  bool start(Conversion conversion);

  // The files of the conversions that have ended since the last call: each output that was written,
  // and then its recording, unless that was moved. Kills a child that is out of time.
  std::vector<std::string> collect();

  [[nodiscard]] bool isBusy() const { return !children_.empty(); }

 private:
  struct Child {
    pid_t pid;
    Nanos deadline;
    Conversion conversion;
  };

  void warn(const Conversion& conversion, const std::string& reason);

  std::string tool_;
  Warnings& warnings_;
  Nanos time_limit_;
  std::vector<Child> children_;
};

}  // namespace jloupe::agent
