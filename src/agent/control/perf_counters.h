#pragma once

#include <jni.h>

#include "agent/accounting/cpu_counters.h"
#include "agent/jvm/jvm.h"

namespace jloupe::agent {

// Adds a counter for each account to the JVM's own, and tells the user if other processes will not
// see them. Needs a JVM that has started. Throws std::runtime_error.
CpuCounters::Places createCpuCounters(const Jvm& jvm, JNIEnv* env);

}  // namespace jloupe::agent
