#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tool/launch/agent.h"
#include "tool/launch/recording_files.h"

namespace jloupe::tool {

// The library in ../lib beside this executable. Throws Failure.
std::filesystem::path findAgent();

// Throws Failure, which names the events that do work, if a child could not sample these.
void requireEventsWork(const AgentOptions& options);

// `environment`, changed so that each JVM that inherits it records to `file`, or beside it, and
// reports back. `program` is the command's first word.
std::vector<std::string> withAgent(std::vector<std::string> environment, const std::string& program,
                                   const std::filesystem::path& agent, const AgentRequest& request,
                                   const std::filesystem::path& file, const JvmReports& reports);

}  // namespace jloupe::tool
