#pragma once

#include <jni.h>

#include <atomic>

namespace jloupe::agent {

// A shutdown hook that does nothing. When JVMTI says that the JVM ends, some collectors have
// stopped, and asking for a collection would hang. The hook's start is the last safe moment.
// Its functions need a Java thread.
class ExitHook {
 public:
  void add(JNIEnv* env);
  void remove(JNIEnv* env);
  [[nodiscard]] bool is(JNIEnv* env, jobject thread) const;

 private:
  std::atomic<jweak> thread_{nullptr};
};

}  // namespace jloupe::agent
