#pragma once

#include <jni.h>

// A JVM may load several copies of the library. All pass their work on to the first.

namespace jloupe::agent {

// Every release must keep these members, and add any new ones at the end.
struct EntryPoints {
  // `env` is null while the JVM starts. Returns whether the command worked.
  bool (*serve)(JavaVM* vm, JNIEnv* env, const char* options);
  // These leave a Java exception if they fail.
  jbyteArray (*execute)(JNIEnv* env, const char* command);
  jlong (*count_samples)(JNIEnv* env);
  void (*filter_thread)(JNIEnv* env, jobject thread, bool is_chosen);
  void (*offer_tool)(const char* path);
};

const EntryPoints& firstCopy();

}  // namespace jloupe::agent
