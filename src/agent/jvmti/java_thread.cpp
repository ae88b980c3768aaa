#include "agent/jvmti/java_thread.h"

#include <atomic>

#include "agent/jvmti/calls.h"
#include "agent/os/own_thread.h"

namespace jloupe::agent {
namespace {

// A program may count the threads of its own group, or wait for them.
std::atomic<jobject> system_thread_group{nullptr};

}  // namespace

void findSystemThreadGroup(jvmtiEnv* jvmti, JNIEnv* env) {
  if (system_thread_group != nullptr) return;
  const LocalFrame frame(env);
  jint count = 0;
  jthreadGroup* groups = nullptr;
  jvmti->GetTopThreadGroups(&count, &groups);
  const std::vector<jthreadGroup> top = takeArray(jvmti, groups, count);
  if (!top.empty()) system_thread_group = env->NewGlobalRef(top.front());
}

void asJavaThread(JavaVM* vm, const char* name, const JavaAction& action) {
  JavaVMAttachArgs arguments{JNI_VERSION_1_6, const_cast<char*>(name), system_thread_group};
  void* env = nullptr;
  if (vm->AttachCurrentThreadAsDaemon(&env, &arguments) != JNI_OK) return;
  try {
    action(static_cast<JNIEnv*>(env));
  } catch (const std::exception&) {
    // Out of memory. The thread must leave the JVM all the same.
  }
  vm->DetachCurrentThread();
}

void onNewJavaThread(JavaVM* vm, const char* name, const JavaAction& action) {
  OwnThread thread;
  (void)thread.start(name, [&] { asJavaThread(vm, name, action); });
}

}  // namespace jloupe::agent
