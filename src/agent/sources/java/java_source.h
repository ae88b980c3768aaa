#pragma once

#include <atomic>
#include <functional>

#include "agent/jvmti/java_thread.h"
#include "agent/os/doorbell.h"
#include "agent/os/own_thread.h"
#include "agent/sources/java/java_objects.h"
#include "agent/sources/source.h"

namespace jloupe::agent {

// A source that needs a Java thread to start and to stop.
class JavaSource : public Source {
 public:
  void start(JNIEnv* env) final;
  void jvmIsEnding(JNIEnv* env) override;
  void stop() final;

  // In a callback of the JVM's: captures the calling thread's Java frames with the labels of
  // `subject`, and passes them to `take`, unless the recording leaves that thread out.
  using TakeStack = std::function<void(const StackTaker::Stack&)>;
  void captureCaller(EventId event, const JavaSubject& subject, const TakeStack& take) const;

  // Whether the calling thread still has that id. An id ends with the thread's name.
  [[nodiscard]] bool isCaller(ThreadId thread) const;
  // For a sample that does not pass through captureCaller(), and will be added.
  [[nodiscard]] SpanId markSpanOfCaller() const;

 protected:
  using Source::Source;

  virtual void startInJava(JNIEnv* env) = 0;
  // Undoes startInJava(), also after that has thrown. It is left out if the JVM is ending.
  virtual void stopInJava(JNIEnv* /*env*/) {}
  // A source with no event has as a rule only watched.
  [[nodiscard]] virtual bool hasChangedJvm() const { return !events().empty(); }
  // The last step of stop(), on any thread: lets no more callbacks reach this source.
  virtual void closeGate() {}

  // Runs `look` again and again on a Java thread of the profiler's, and returns once that has
  // joined the JVM. `look` gives the time to rest, and is told when it is the last one.
  using Look = std::function<Nanos(JNIEnv*, bool is_last)>;
  // With a `delay` it returns at once, and a recording that ends sooner gets no look.
  void watch(Look look, Nanos delay = {});
  // The same, as often as 1/200 of a core allows.
  void watchClosely(JavaAction look);

 private:
  enum class JvmState : std::uint8_t { Running, Ending, Bypassed };

  std::atomic<bool> is_started_{false};
  std::atomic<JvmState> jvm_state_{JvmState::Running};
  Doorbell doorbell_;
  Doorbell has_joined_;
  OwnThread watcher_;
};

}  // namespace jloupe::agent
