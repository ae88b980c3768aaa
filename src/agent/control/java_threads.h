#pragma once

#include <jvmti.h>

#include <optional>
#include <vector>

#include "agent/control/jvm.h"
#include "agent/store/thread_description.h"

// What Java code calls its threads. These need a Java thread.

namespace jloupe::agent {

// Empty for one that does not run.
std::optional<ThreadDescription> describeJavaThread(const Jvm& jvm, JNIEnv* env, jthread thread);
std::vector<ThreadDescription> describeAllJavaThreads(const Jvm& jvm, JNIEnv* env);

}  // namespace jloupe::agent
