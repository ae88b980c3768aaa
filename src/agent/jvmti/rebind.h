#pragma once

#include <jvmti.h>

#include <atomic>
#include <cstddef>

namespace jloupe::agent {

// Stands between a native instance method of the JDK and its function.
struct NativeHook {
  const char* holder;
  const char* name;
  const char* descriptor;
  void* replacement;
  std::atomic<void*>& original;  // Set before the replacement is first called.
  std::size_t method_size;       // That of HotSpot's Method.
};

// Both use up `jvmti`, which must be a new environment, and return whether they worked. A hook
// cannot be taken out while another agent's stands in front of it.
bool insertHook(JavaVM* vm, jvmtiEnv* jvmti, const NativeHook& hook);
bool removeHook(JavaVM* vm, jvmtiEnv* jvmti, const NativeHook& hook);

}  // namespace jloupe::agent
