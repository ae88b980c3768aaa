#pragma once

#include <cstdint>
#include <string>

#include "tool/cli/commands/record.h"

// The commands that need the agent, and so Linux. `jvm` is a process id or a main class.

namespace jloupe::tool {

struct StartCommand {
  AgentRequest recording;
  std::string output = kDefaultFile;
  std::string jvm;
};

struct ControlCommand {
  enum class Action : std::uint8_t { Stop, Dump, Status };

  Action action = Action::Status;
  std::string jvm;
};

int recordWithAgent(const RecordCommand& command);
int recordRunningJvm(const RecordCommand& command);
int run(const StartCommand& command);
int run(const ControlCommand& command);

}  // namespace jloupe::tool
