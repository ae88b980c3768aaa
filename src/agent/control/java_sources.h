#pragma once

#include <functional>
#include <mutex>

#include "agent/control/exit_hook.h"
#include "agent/control/jvm.h"
#include "agent/control/refusals.h"
#include "agent/os/doorbell.h"
#include "agent/os/own_thread.h"
#include "agent/sources/java_sampler.h"
#include "agent/sources/live_objects.h"

namespace jloupe::agent {

// The parts of one recording that need a Java thread to start and to stop: allocations, live
// objects, locks, and the watch on the names of threads.
class JavaSources {
 public:
  JavaSources(const AgentOptions& options, Jvm& jvm, CpuSampler& threads, Store& store,
              std::function<void()> before_forced_collection);
  ~JavaSources() { stop(); }
  JavaSources(const JavaSources&) = delete;
  JavaSources& operator=(const JavaSources&) = delete;

  // Throws std::runtime_error.
  static void requireAvailable(const AgentOptions& options, const Jvm& jvm);
  // Turns off what this JVM cannot record. Throws std::runtime_error if nothing is left.
  static void dropUnavailable(AgentOptions& options, const Jvm& jvm, Warnings& warnings);

  // These four need a Java thread.
  void start(JNIEnv* env, Refusals& refusals);
  void threadStarted(JNIEnv* env, jthread thread);
  void surveyLiveObjects(JNIEnv* env);
  void endLiveObjects(JNIEnv* env) { endLiveObjects(env, options_.forces_collection); }

  // After this, the JVM is not called. `env` is null if the process exits behind the JVM's back.
  void jvmIsEnding(JNIEnv* env);

  // For any thread. No sample is added after it.
  void stop();
  [[nodiscard]] std::shared_ptr<const LiveSurvey> liveSurvey() const;

 private:
  enum class JvmState : std::uint8_t { Running, Ending, Bypassed };

  void startAllocations(JNIEnv* env);
  void endLiveObjects(JNIEnv* env, bool collects);
  [[nodiscard]] std::shared_ptr<LiveObjects> liveObjects() const;
  void watch(JNIEnv* env);

  const AgentOptions& options_;
  Jvm& jvm_;
  const std::function<void()> before_forced_collection_;
  JavaSampler sampler_;
  std::atomic<bool> is_started_{false};
  std::atomic<JvmState> jvm_state_{JvmState::Running};

  mutable std::mutex live_mutex_;
  std::shared_ptr<LiveObjects> live_;
  std::mutex end_mutex_;
  bool has_ended_live_objects_ = false;
  ExitHook exit_hook_;

  Doorbell doorbell_;
  OwnThread watcher_;
};

}  // namespace jloupe::agent
