#pragma once

#include <jni.h>

#include "agent/sources/calls/probe.h"
#include "agent/sources/calls/trees/tree_reader.h"

namespace jloupe::agent {

// Times the probe around an empty method for a millisecond or so. On one of the agent's threads.
ProbeCosts measureProbe(JNIEnv* env, const Probe& probe, CallTrees& trees);

}  // namespace jloupe::agent
