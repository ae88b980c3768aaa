#pragma once

#include <jni.h>

#include <condition_variable>
#include <memory>
#include <mutex>

#include "agent/jvmti/java_thread.h"
#include "agent/os/own_thread.h"
#include "agent/sources/calls/probe.h"
#include "agent/sources/calls/trees/tree_reader.h"

namespace jloupe::agent {

// The exact calls of one recording. A thread of its own calibrates the probe, and restores the
// classes however the recording ends.
class CallCounting {
 public:
  // Throws std::runtime_error.
  CallCounting(JavaVM* vm, const AgentOptions& options);
  ~CallCounting() { finish(); }
  CallCounting(const CallCounting&) = delete;
  CallCounting& operator=(const CallCounting&) = delete;

  // On a Java thread. instrument() throws std::runtime_error, and its probes count nothing until
  // start().
  void instrument(JNIEnv* env, const Jvm& jvm);
  void start(JNIEnv* env);

  // For any thread, and it does not wait. A JVM that is ending keeps its probes.
  void stop();
  void leaveClassesAlone();
  // Stops, and waits until the classes are restored.
  void finish();

  [[nodiscard]] const CallOptions& options() const { return options_; }
  [[nodiscard]] jvmtiEnv* jvmti() const { return probe_.jvmti(); }
  [[nodiscard]] CallTrees& trees() { return *trees_; }
  [[nodiscard]] const Catalog& catalog() const { return probe_.catalog(); }
  [[nodiscard]] const ClassLog& log() const { return plan_->log; }
  [[nodiscard]] ProbeCosts costs() const;

 private:
  enum class State : std::uint8_t { Prepared, Counting, Stopped };

  void run();
  void calibrate(JNIEnv* env);
  void inJava(const JavaAction& action);

  JavaVM* const vm_;
  const CallOptions options_;
  Probe& probe_;
  const std::shared_ptr<CallTrees> trees_;
  const std::shared_ptr<ProbePlan> plan_;
  OwnThread thread_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::Prepared;
  bool restores_ = true;
  ProbeCosts costs_;
};

}  // namespace jloupe::agent
