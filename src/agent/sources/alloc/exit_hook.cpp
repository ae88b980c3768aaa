#include "agent/sources/alloc/exit_hook.h"

#include "agent/jvmti/calls.h"

namespace jloupe::agent {
namespace {

jobject newHookThread(JNIEnv* env) {
  jclass type = env->FindClass("java/lang/Thread");
  jstring name = hasThrown(env) ? nullptr : env->NewStringUTF("jloupe exit");
  if (hasThrown(env)) return nullptr;
  return env->NewObject(type, env->GetMethodID(type, "<init>", "(Ljava/lang/String;)V"), name);
}

jobject currentRuntime(JNIEnv* env) {
  jclass type = env->FindClass("java/lang/Runtime");
  if (hasThrown(env)) return nullptr;
  jobject runtime = env->CallStaticObjectMethod(
      type, env->GetStaticMethodID(type, "getRuntime", "()Ljava/lang/Runtime;"));
  return hasThrown(env) ? nullptr : runtime;
}

// A thread that starts may be comparing itself with a hook while that is removed. So the weak
// reference is deleted only when the next one takes its place.
std::atomic<jweak> retired_hook{nullptr};

}  // namespace

void ExitHook::add(JNIEnv* env) {
  const LocalFrame frame(env);
  jobject hook = newHookThread(env);
  if (jobject runtime = hook == nullptr ? nullptr : currentRuntime(env)) {
    env->CallVoidMethod(
        runtime,
        env->GetMethodID(env->GetObjectClass(runtime), "addShutdownHook", "(Ljava/lang/Thread;)V"),
        hook);
    if (!hasThrown(env)) thread_ = env->NewWeakGlobalRef(hook);
  }
  env->ExceptionClear();
}

void ExitHook::remove(JNIEnv* env) {
  const LocalFrame frame(env);
  jweak thread = thread_.exchange(nullptr);
  if (thread == nullptr) return;
  if (jobject runtime = currentRuntime(env)) {
    env->CallBooleanMethod(runtime,
                           env->GetMethodID(env->GetObjectClass(runtime), "removeShutdownHook",
                                            "(Ljava/lang/Thread;)Z"),
                           env->NewLocalRef(thread));
  }
  env->ExceptionClear();
  if (jweak earlier = retired_hook.exchange(thread)) env->DeleteWeakGlobalRef(earlier);
}

bool ExitHook::is(JNIEnv* env, jobject thread) const {
  jweak hook = thread_;
  return hook != nullptr && env->IsSameObject(thread, hook) == JNI_TRUE;
}

}  // namespace jloupe::agent
