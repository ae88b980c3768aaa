#pragma once

#include <jni.h>

#include "agent/hotspot/layout.h"
#include "agent/os/clocks.h"

// Passes the waits for monitors and for the locks of java.util.concurrent on to the active
// JavaSampler. Its state lasts as long as the process. Both functions need a Java thread.

namespace jloupe::agent::locks {

// Shorter waits are left out. Throws std::runtime_error.
void start(JavaVM* vm, JNIEnv* env, const VmLayout& layout, int jdk_version, Nanos threshold);

void stop(JavaVM* vm);

}  // namespace jloupe::agent::locks
