#pragma once

#include <jvmti.h>

#include <array>
#include <string_view>

namespace jloupe::agent {

// What a ClassFileLoadHook is told.
struct ClassFileEvent {
  JNIEnv* env;
  jclass redefined;  // Null while the class loads.
  jobject loader;
  const char* name;  // May be null.
  std::string_view bytes;
};

// The ClassFileLoadHooks of one recording. The JVM calls agents in the order in which their
// environments were made. So these have new ones, and see what all other agents have done.
class ClassHooks {
 public:
  // `on_any` hears of loading, redefinition and retransformation. `on_definition` is called before
  // it, and not for a retransformation. Throws std::runtime_error.
  ClassHooks(JavaVM* vm, jvmtiEventClassFileLoadHook on_definition,
             jvmtiEventClassFileLoadHook on_any);
  ~ClassHooks();
  ClassHooks(const ClassHooks&) = delete;
  ClassHooks& operator=(const ClassHooks&) = delete;

 private:
  std::array<jvmtiEnv*, 2> environments_;
};

}  // namespace jloupe::agent
