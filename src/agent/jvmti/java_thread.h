#pragma once

#include <jvmti.h>

#include <functional>

// The agent's own threads are no Java threads, except for as long as they need to be.

namespace jloupe::agent {

using JavaAction = std::function<void(JNIEnv*)>;

// Once, on a Java thread, before asJavaThread() or onNewJavaThread() is used.
void findSystemThreadGroup(jvmtiEnv* jvmti, JNIEnv* env);

// On a thread of the agent's. It does nothing if the JVM will not take the thread.
void asJavaThread(JavaVM* vm, const char* name, const JavaAction& action);

// On any thread. It makes one for the action, and waits for that to end.
void onNewJavaThread(JavaVM* vm, const char* name, const JavaAction& action);

}  // namespace jloupe::agent
