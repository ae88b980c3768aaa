#include "agent/sources/calls/virtual_thread_list.h"

#include "agent/jvmti/calls.h"
#include "agent/sources/calls/rewriting/loaders.h"

namespace jloupe::agent {

jclass loadVirtualThreadClass(JNIEnv* env) {
  return loadClass(env, nullptr, "java/lang/VirtualThread", Initialize::No);
}

VirtualThreadList::VirtualThreadList(jvmtiEnv* jvmti, JNIEnv* env, jclass thread_class)
    : env_(env), thread_class_(thread_class) {
  jint status = 0;
  if (thread_class != nullptr) jvmti->GetClassStatus(thread_class, &status);
  if ((status & JVMTI_CLASS_STATUS_INITIALIZED) == 0) return;

  const LocalFrame frame(env);
  const auto methodOf = [&](const char* holder, const char* name, const char* descriptor) {
    jclass type = env->FindClass(holder);
    jmethodID method = succeeded(type) ? env->GetMethodID(type, name, descriptor) : nullptr;
    return succeeded(method) ? method : nullptr;
  };
  constexpr const char* kContainer = "jdk/internal/vm/ThreadContainer";
  threads_method_ = methodOf(kContainer, "threads", "()Ljava/util/stream/Stream;");
  children_method_ = methodOf(kContainer, "children", "()Ljava/util/stream/Stream;");
  to_array_method_ = methodOf("java/util/stream/Stream", "toArray", "()[Ljava/lang/Object;");
  jclass containers = env->FindClass("jdk/internal/vm/ThreadContainers");
  if (!succeeded(containers)) return;
  jmethodID find_root =
      env->GetStaticMethodID(containers, "root", "()Ljdk/internal/vm/ThreadContainer;");
  if (!succeeded(find_root)) return;
  jobject root = env->CallStaticObjectMethod(containers, find_root);
  if (!succeeded(root)) return;
  is_whole_ = nameOfClass(jvmti, env->GetObjectClass(root)).ends_with("$TrackingRootContainer");
  if (is_whole_) addThreadsOf(root);
}

VirtualThreadList::~VirtualThreadList() {
  for (jthread thread : threads_) env_->DeleteGlobalRef(thread);
}

bool VirtualThreadList::succeeded(const void* result) {
  if (env_->ExceptionCheck() == JNI_TRUE || result == nullptr) is_whole_ = false;
  env_->ExceptionClear();
  return is_whole_;
}

template <typename Action>
void VirtualThreadList::forEachIn(jobject container, jmethodID make_stream, Action action) {
  const LocalFrame frame(env_);
  jobject stream = env_->CallObjectMethod(container, make_stream);
  if (!succeeded(stream)) return;
  auto* array = static_cast<jobjectArray>(env_->CallObjectMethod(stream, to_array_method_));
  if (!succeeded(array)) return;
  for (jsize index = 0, count = env_->GetArrayLength(array); index < count; ++index) {
    jobject element = env_->GetObjectArrayElement(array, index);
    if (succeeded(element)) action(element);
    env_->DeleteLocalRef(element);
  }
}

void VirtualThreadList::addThreadsOf(jobject container) {
  forEachIn(container, threads_method_, [&](jobject thread) {
    if (env_->IsInstanceOf(thread, thread_class_) == JNI_TRUE) {
      threads_.push_back(env_->NewGlobalRef(thread));
    }
  });
  forEachIn(container, children_method_, [&](jobject child) { addThreadsOf(child); });
}

}  // namespace jloupe::agent
