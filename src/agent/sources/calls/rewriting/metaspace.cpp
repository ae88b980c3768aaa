#include "agent/sources/calls/rewriting/metaspace.h"

#include <algorithm>

#include "agent/jvmti/calls.h"

namespace jloupe::agent {
namespace {

// Calls a method with no arguments. It does nothing after an earlier call has failed.
jvalue callGetter(JNIEnv* env, jobject object, const char* name, std::string_view descriptor) {
  if (env->ExceptionCheck() == JNI_TRUE || object == nullptr) return {.j = 0};
  jmethodID method = env->GetMethodID(env->GetObjectClass(object), name, descriptor.data());
  if (method == nullptr) return {.j = 0};
  if (descriptor == "()J") return {.j = env->CallLongMethod(object, method)};
  return {.l = env->CallObjectMethod(object, method)};
}

jobjectArray listMemoryPools(JNIEnv* env) {
  jclass factory = env->FindClass("java/lang/management/ManagementFactory");
  if (factory == nullptr) return nullptr;
  jmethodID list = env->GetStaticMethodID(factory, "getMemoryPoolMXBeans", "()Ljava/util/List;");
  if (list == nullptr) return nullptr;
  jobject pools = env->CallStaticObjectMethod(factory, list);
  return static_cast<jobjectArray>(callGetter(env, pools, "toArray", "()[Ljava/lang/Object;").l);
}

bool isMetaspace(JNIEnv* env, jobject pool) {
  auto* name = static_cast<jstring>(callGetter(env, pool, "getName", "()Ljava/lang/String;").l);
  if (env->ExceptionCheck() == JNI_TRUE || name == nullptr) return false;
  std::string text(env->GetStringUTFLength(name) + 1, '\0');
  env->GetStringUTFRegion(name, 0, env->GetStringLength(name), text.data());
  return env->ExceptionCheck() == JNI_FALSE && text.starts_with("Metaspace");
}

}  // namespace

std::optional<std::int64_t> findSpareMetaspace(JNIEnv* env) {
  const LocalFrame frame(env);
  std::optional<std::int64_t> spare;
  jobjectArray pools = listMemoryPools(env);
  for (jsize index = 0;
       env->ExceptionCheck() == JNI_FALSE && pools != nullptr && index < env->GetArrayLength(pools);
       ++index) {
    const LocalFrame inner(env);
    jobject pool = env->GetObjectArrayElement(pools, index);
    if (!isMetaspace(env, pool)) continue;
    jobject usage = callGetter(env, pool, "getUsage", "()Ljava/lang/management/MemoryUsage;").l;
    const jlong limit = callGetter(env, usage, "getMax", "()J").j;
    const jlong committed = callGetter(env, usage, "getCommitted", "()J").j;
    if (limit > 0) spare = std::max<std::int64_t>(limit - limit / 10 - committed, 0);
  }
  env->ExceptionClear();
  return spare;
}

}  // namespace jloupe::agent
