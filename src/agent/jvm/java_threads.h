#pragma once

#include <jvmti.h>

#include <optional>
#include <vector>

#include "agent/jvm/jvm.h"
#include "agent/store/thread_description.h"

// The names and ids that Java code has for its threads. Asking for them needs a Java thread.

namespace jloupe::agent {

// Empty for one that does not run.
std::optional<ThreadDescription> describeJavaThread(const Jvm& jvm, JNIEnv* env, jthread thread);
std::vector<ThreadDescription> describeAllJavaThreads(const Jvm& jvm, JNIEnv* env);

}  // namespace jloupe::agent
