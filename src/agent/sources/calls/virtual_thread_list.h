#pragma once

#include <jvmti.h>

#include <vector>

namespace jloupe::agent {

// Null before JDK 21. The class is not initialized: that would fix the scheduler's settings before
// the program has made them, and start a thread.
jclass loadVirtualThreadClass(JNIEnv* env);

// The live virtual threads, which JVMTI cannot list. It asks the JDK's thread containers, as a
// thread dump does, and so runs Java code. A program with no virtual threads is spared that.
class VirtualThreadList {
 public:
  // `thread_class` is from loadVirtualThreadClass.
  VirtualThreadList(jvmtiEnv* jvmti, JNIEnv* env, jclass thread_class);
  ~VirtualThreadList();
  VirtualThreadList(const VirtualThreadList&) = delete;
  VirtualThreadList& operator=(const VirtualThreadList&) = delete;

  [[nodiscard]] const std::vector<jthread>& threads() const { return threads_; }
  // False under -Djdk.trackAllThreads=false, or if the Java code failed.
  [[nodiscard]] bool isWhole() const { return is_whole_; }

 private:
  void addThreadsOf(jobject container);
  template <typename Action>
  void forEachIn(jobject container, jmethodID make_stream, Action action);
  bool succeeded(const void* result);

  JNIEnv* env_;
  jclass thread_class_;
  jmethodID threads_method_ = nullptr;
  jmethodID children_method_ = nullptr;
  jmethodID to_array_method_ = nullptr;
  std::vector<jthread> threads_;  // Global references.
  bool is_whole_ = true;
};

}  // namespace jloupe::agent
