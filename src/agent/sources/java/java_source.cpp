#include "agent/sources/java/java_source.h"

#include <array>

#include "agent/hotspot/vm_thread.h"
#include "agent/jvmti/calls.h"
#include "common/events/label_keys.h"

namespace jloupe::agent {

void JavaSource::start(JNIEnv* env) {
  const LocalFrame frame(env);
  findSystemThreadGroup(context().jvm.jvmti(), env);
  is_started_ = true;
  startInJava(env);
}

void JavaSource::jvmIsEnding(JNIEnv* env) {
  JvmState running = JvmState::Running;
  jvm_state_.compare_exchange_strong(running,
                                     env == nullptr ? JvmState::Bypassed : JvmState::Ending);
}

void JavaSource::stop() {
  if (is_started_.exchange(false)) {
    doorbell_.ring();
    // A thread that exits from inside the JVM holds up every safepoint, and with it the watcher.
    if (jvm_state_ != JvmState::Bypassed) watcher_.join();
    if (jvm_state_ == JvmState::Running && hasChangedJvm()) {
      onNewJavaThread(context().jvm.vm(), "jloupe stop", [this](JNIEnv* env) { stopInJava(env); });
    }
  }
  closeGate();  // On every call: the first may have run out of memory before it came here.
}

void JavaSource::captureCaller(EventId event, const JavaSubject& subject,
                               const TakeStack& take) const {
  const auto& virtual_thread = subject.virtual_thread;
  ThreadSlot* slot = context().threads.chosenCaller(virtual_thread ? &*virtual_thread : nullptr);
  if (slot == nullptr) return;

  std::array<Label, 2> labels{{{.key = kClassLabel, .value = subject.type}}};
  if (virtual_thread) {
    labels[1] = {
        .key = kVirtualLabel, .value = virtual_thread->name, .number = virtual_thread->java_id};
  }
  const StackTaker::Stack stack =
      context().stacks.capture(*slot, nullptr, std::span(labels).first(virtual_thread ? 2 : 1));
  if (stack.lease().records().isFull())
    return context().store.countLoss(LossCause::StoreFull, event);
  take(stack);
}

bool JavaSource::isCaller(ThreadId thread) const {
  const ThreadSlot* slot = context().threads.chosenCaller();
  return slot != nullptr && slot->id == thread;
}

SpanId JavaSource::markSpanOfCaller() const {
  const ThreadSlot* slot = context().threads.chosenCaller();
  return slot == nullptr ? SpanId::None : context().stacks.markSpanOf(*slot, currentVmThread());
}

void JavaSource::watch(Look look, Nanos delay) {
  static constexpr const char* kName = "jloupe watcher";
  const bool has_thread = watcher_.start(kName, [this, delay, look = std::move(look)] {
    const ThreadRegistry::OwnThreadScope scope(context().threads);
    if (delay > Nanos(0)) {
      doorbell_.wait(delay);
      if (!is_started_ || jvm_state_ != JvmState::Running) return;
    }
    asJavaThread(context().jvm.vm(), kName, [&](JNIEnv* env) {
      has_joined_.ring();
      while (is_started_) doorbell_.wait(look(env, false));
      if (jvm_state_ != JvmState::Bypassed) look(env, true);
    });
    has_joined_.ring();
  });
  if (has_thread && delay == Nanos(0)) has_joined_.wait(std::chrono::seconds(1));
}

void JavaSource::watchClosely(JavaAction look) {
  static constexpr Nanos kShortestRest = std::chrono::milliseconds(20);
  static constexpr int kRestPerWork = 200;
  watch([look = std::move(look)](JNIEnv* env, bool is_last) {
    const Nanos before = readClock(CLOCK_THREAD_CPUTIME_ID);
    if (!is_last) look(env);
    return kShortestRest + kRestPerWork * (readClock(CLOCK_THREAD_CPUTIME_ID) - before);
  });
}

}  // namespace jloupe::agent
