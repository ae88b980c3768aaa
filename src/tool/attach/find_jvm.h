#pragma once

#include <functional>
#include <string>

#include "tool/attach/jvm_state.h"

namespace jloupe::tool::attach {

// Visits each HotSpot JVM that can be seen, whoever owns it, in the order of their ids.
void forEachJvm(const std::function<void(const Process&, const JvmState&)>& visit);

// From a process id, a main class with or without its package, or a jar's name. Returns a HotSpot
// JVM that we may attach to, and gives one that was just launched time to become that. Throws
// Failure.
Process findJvm(const std::string& name);

// The same, but it may be stopped, or another user's.
Process findJvmToWatch(const std::string& name);

}  // namespace jloupe::tool::attach
