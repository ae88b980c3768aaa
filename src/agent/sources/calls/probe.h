#pragma once

#include <jvmti.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "agent/jvm/jvm.h"
#include "agent/sources/calls/catalog.h"
#include "agent/sources/calls/rewriting/instrumenter.h"
#include "agent/sources/calls/trees/call_trees.h"

namespace jloupe::agent {

// The probe's class in the JVM, its native methods, and the JVMTI events that it needs. There is
// one per process, and it is never destroyed.
class Probe {
 public:
  // Made on first use. While the JVM starts, that spares it from discarding all compiled code at
  // the first retransformation. Throws std::runtime_error.
  static Probe& of(JavaVM* vm);

  // The rest needs a Java thread. `instrument` throws std::runtime_error.
  void instrument(JNIEnv* env, const Jvm& jvm, const std::shared_ptr<ProbePlan>& plan);
  // Takes the probes out of the classes, or makes them cost nothing, and ends the hooks.
  void restore(JNIEnv* env);
  // Null turns the probes off.
  void countInto(JNIEnv* env, const std::shared_ptr<CallTrees>& trees);
  // Makes that many calls and allocations, at the sites of OwnSite.
  void exercise(JNIEnv* env, int rounds) const;

  [[nodiscard]] std::int64_t idOf(JNIEnv* env, jthread thread) const;
  [[nodiscard]] jvmtiEnv* jvmti() const { return jvmti_; }
  [[nodiscard]] Catalog& catalog() { return catalog_; }

 private:
  Probe(JavaVM* vm, jvmtiEnv* jvmti);

  void define(JNIEnv* env);
  bool setEmpty(bool is_empty);

  static jint findSlowly(JNIEnv* env, jclass, jlong thread, jint site, jint key, jlong amount);
  static void onDefinition(jvmtiEnv*, JNIEnv* env, jclass redefined, jobject loader,
                           const char* name, jobject, jint size, const unsigned char* bytes, jint*,
                           unsigned char**);
  static void onClassFile(jvmtiEnv*, JNIEnv* env, jclass redefined, jobject loader,
                          const char* name, jobject, jint size, const unsigned char* bytes,
                          jint* new_size, unsigned char** new_bytes);
  static void onClassPrepare(jvmtiEnv*, JNIEnv* env, jthread, jclass type);
  static void onThreadEnd(jvmtiEnv*, JNIEnv* env, jthread thread);
  template <auto kChange>
  static void onCarrierChange(jvmtiEnv*, JNIEnv* env, jthread thread);

  [[nodiscard]] std::shared_ptr<CallTrees> currentTrees() const;
  CallTree* addTree(JNIEnv* env, CallTrees& trees, std::int64_t thread) const;

  static inline Probe* instance = nullptr;

  JavaVM* const vm_;
  jvmtiEnv* const jvmti_;
  Catalog catalog_;
  std::optional<Instrumenter> instrumenter_;  // From the first recording on.
  std::optional<ClassHooks> hooks_;           // During a recording.
  std::string class_file_;
  std::atomic<bool> is_empty_ = false;  // Whether the class is to be as withEmptyProbes makes it.
  jclass class_ = nullptr;
  bool has_natives_ = false;
  jclass virtual_thread_class_ = nullptr;
  jfieldID is_on_field_ = nullptr;
  jfieldID thread_id_field_ = nullptr;
  jmethodID calibrate_ = nullptr;

  mutable std::mutex mutex_;
  std::shared_ptr<CallTrees> trees_;
};

}  // namespace jloupe::agent
