#pragma once

#include <jvmti.h>

#include <memory>

#include "agent/sources/live_objects.h"
#include "common/options/agent_options.h"

// Passes the allocations that the JVM samples on to the active JavaSampler. The callback carries no
// argument of the agent's, so the state lasts as long as the process. All of it needs a Java
// thread.

namespace jloupe::agent::allocations {

// `jvmti` serves nothing else, and is the same for every recording. `live` is null unless objects
// are to be followed. Throws std::runtime_error.
void start(jvmtiEnv* jvmti, JNIEnv* env, const AgentOptions& options,
           std::shared_ptr<LiveObjects> live);

void stop();

}  // namespace jloupe::agent::allocations
