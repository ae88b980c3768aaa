#pragma once

#include "agent/sources/capture/rate_limit.h"
#include "agent/sources/java/java_source.h"
#include "agent/sources/lock/lock_hooks.h"

namespace jloupe::agent {

// The event `lock`: waits for monitors, and for the locks of java.util.concurrent.
class LockSource final : public JavaSource {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options) {
    return chosenOf(options, {kLockEvent});
  }

  explicit LockSource(const SourceContext& context)
      : JavaSource(context),
        monitors_(addStream(kLockEvent, true)),
        parks_(addStream(kLockEvent, true)) {}

  void putSample(const ChunkOutput& out, const Sample& sample, const SampleConstants& ids) override;

  // For the hooks. Nothing for a wait that is past the rate limit.
  std::optional<Sample> admit(WaitKind kind, Nanos start, Nanos end);
  [[nodiscard]] Store& store() const { return context().store; }
  [[nodiscard]] EventId streamOf(WaitKind kind) const {
    return kind == WaitKind::Monitor ? monitors_ : parks_;
  }

 private:
  void startInJava(JNIEnv* env) override;
  void stopInJava(JNIEnv* /*env*/) override { lock_hooks::remove(context().jvm.vm()); }
  void closeGate() override { lock_hooks::gate().close(*this); }

  const EventId monitors_;
  const EventId parks_;
  RateLimit rate_limit_{Nanos(std::chrono::microseconds(1)).count()};
};

}  // namespace jloupe::agent
