#pragma once

#include <filesystem>

#include "common/attach/channel.h"
#include "tool/attach/process/process.h"

namespace jloupe::tool::attach {

// Sends a request to the agent in a JVM, and returns the reply. `file` is a descriptor to pass on,
// or -1. A JVM that has no agent yet loads `agent`. Throws Failure.
channel::Message exchange(const Process& jvm, const std::filesystem::path& agent,
                          const channel::Message& request, int file = -1);

}  // namespace jloupe::tool::attach
