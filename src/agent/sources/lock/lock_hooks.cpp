#include "agent/sources/lock/lock_hooks.h"

#include <mutex>
#include <stdexcept>
#include <unordered_map>

#include "agent/jvmti/calls.h"
#include "agent/jvmti/newer.h"
#include "agent/jvmti/rebind.h"
#include "agent/os/own_thread.h"
#include "agent/sources/lock/lock_source.h"

namespace jloupe::agent::lock_hooks {
namespace {

// When each virtual thread began to wait. It may go on on another carrier.
class VirtualWaits {
 public:
  void begin(std::int64_t thread, WaitKind kind) {
    constexpr std::size_t kMostWaits = 1 << 20;
    const std::scoped_lock lock(mutex_);
    if (starts_.size() < kMostWaits) starts_[keyOf(thread, kind)] = monotonicNow();
    is_empty_ = false;
  }

  std::optional<Nanos> end(std::int64_t thread, WaitKind kind) {
    if (is_empty_) return std::nullopt;
    const std::scoped_lock lock(mutex_);
    const auto wait = starts_.extract(keyOf(thread, kind));
    is_empty_ = starts_.empty();
    return wait ? std::optional(wait.mapped()) : std::nullopt;
  }

  [[nodiscard]] bool isEmpty() const { return is_empty_; }

  void clear() {
    const std::scoped_lock lock(mutex_);
    starts_ = {};
  }

 private:
  static std::int64_t keyOf(std::int64_t thread, WaitKind kind) {
    return kind == WaitKind::Park ? thread : -thread;
  }

  std::mutex mutex_;
  std::unordered_map<std::int64_t, Nanos> starts_;
  std::atomic<bool> is_empty_{true};
};

struct State {
  jvmtiEnv* jvmti;
  std::atomic<bool> is_on{false};
  std::atomic<Nanos> start{};
  std::atomic<Nanos> threshold{};
  VirtualWaits virtual_waits{};
  std::optional<NativeHook> park_hook{};  // While it is in place.
};

std::atomic<State*> state{nullptr};  // Never freed.
std::atomic<void*> original_park{nullptr};
CallbackGate<LockSource> source_gate;

// A wait for a monitor ends with the monitor held, and work done then would make others wait. So
// the stack is taken before.
struct PreparedWait {
  Nanos start;
  std::uint64_t generation;  // 0 if no stack was taken.
  ThreadId thread;
  RecordId labels;
  std::size_t depth;
  std::array<Frame, 256> frames;
};

thread_local PreparedWait prepared_wait;

template <typename Action>
void whileOn(Action action) noexcept {
  if (!state.load()->is_on || isOwnThread()) return;
  try {
    action(*state);
  } catch (const std::exception&) {
    // Out of memory. The sample is gone.
  }
}

// Nothing for a wait that is too short, or past the rate limit.
std::optional<Sample> endWait(const State& shared, WaitKind kind, Nanos start) {
  const Nanos now = monotonicNow();
  if (now - start < shared.threshold.load() || start < shared.start.load()) return std::nullopt;
  std::optional<Sample> sample;
  source_gate.pass([&](LockSource& source) { sample = source.admit(kind, start, now); });
  return sample;
}

JavaSubject describeWait(JNIEnv* env, jthread thread, jobject lock) {
  return JavaObjects::of(env).describe(state.load()->jvmti, env, thread, env->GetObjectClass(lock));
}

void addWait(JNIEnv* env, jthread thread, jobject lock, WaitKind kind, Sample sample) {
  const JavaSubject subject = describeWait(env, thread, lock);
  source_gate.pass([&](const LockSource& source) {
    sample.event = source.streamOf(kind);
    source.captureCaller(sample.event, subject,
                         [&](const StackTaker::Stack& stack) { stack.add(sample); });
  });
}

void keepForWait(const StackTaker::Stack& stack) {
  PreparedWait& wait = prepared_wait;
  if (stack.frames().empty() || stack.frames().size() > wait.frames.size()) return;
  wait.generation = stack.lease().serial();
  wait.thread = stack.thread();
  wait.labels = stack.labels();
  wait.depth = stack.frames().size();
  std::ranges::copy(stack.frames(), wait.frames.begin());
}

void prepareWait(JNIEnv* env, jthread thread, jobject monitor) {
  const JavaSubject subject = describeWait(env, thread, monitor);
  source_gate.pass([&](const LockSource& source) {
    source.captureCaller(source.streamOf(WaitKind::Monitor), subject, keepForWait);
  });
}

bool addPreparedWait(Sample sample) {
  const PreparedWait& wait = prepared_wait;
  sample.thread = wait.thread;
  sample.labels = wait.labels;
  bool is_added = false;
  source_gate.pass([&](const LockSource& source) {
    sample.event = source.streamOf(WaitKind::Monitor);
    const Store::Lease lease(source.store());
    is_added = lease.serial() == wait.generation && source.isCaller(wait.thread);
    if (!is_added) return;
    sample.span = source.markSpanOfCaller();
    lease.add(sample, std::span(wait.frames).first(wait.depth));
  });
  return is_added;
}

void JNICALL onMonitorBusy(jvmtiEnv* /*jvmti*/, JNIEnv* env, jthread thread, jobject monitor) {
  whileOn([&](State& shared) {
    const JavaObjects& objects = JavaObjects::of(env);
    prepared_wait.generation = 0;
    prepared_wait.start = {};
    if (objects.isVirtual(env, thread)) {
      return shared.virtual_waits.begin(objects.idOf(env, thread), WaitKind::Monitor);
    }
    prepareWait(env, thread, monitor);
    prepared_wait.start = monotonicNow();
  });
}

void JNICALL onMonitorEntered(jvmtiEnv* /*jvmti*/, JNIEnv* env, jthread thread, jobject monitor) {
  whileOn([&](State& shared) {
    std::optional<Nanos> start = std::exchange(prepared_wait.start, {});
    const bool is_prepared = start != Nanos(0);
    if (!is_prepared) {
      start = shared.virtual_waits.end(JavaObjects::of(env).idOf(env, thread), WaitKind::Monitor);
    }
    const auto wait = start ? endWait(shared, WaitKind::Monitor, *start) : std::nullopt;
    if (wait && !(is_prepared && addPreparedWait(*wait))) {
      addWait(env, thread, monitor, WaitKind::Monitor, *wait);
    }
  });
}

// The thread has not got the lock yet, and still names it as its blocker.
void addPark(const State& shared, JNIEnv* env, jthread thread, Nanos start) {
  jobject lock = JavaObjects::of(env).lockThatParks(env, thread);
  if (lock == nullptr) return;
  if (const auto wait = endWait(shared, WaitKind::Park, start)) {
    addWait(env, thread, lock, WaitKind::Park, *wait);
  }
}

void JNICALL parkAndTell(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time) {
  arch::orderReads();  // As for a replacement of patchImport's.
  const auto park = reinterpret_cast<decltype(&parkAndTell)>(original_park.load());
  if (!state.load()->is_on) return park(env, unsafe, is_absolute, time);
  const Nanos start = monotonicNow();
  park(env, unsafe, is_absolute, time);
  whileOn([&](State& shared) {
    jthread thread = nullptr;
    if (monotonicNow() - start >= shared.threshold.load() && env->ExceptionCheck() == JNI_FALSE &&
        shared.jvmti->GetCurrentThread(&thread) == JVMTI_ERROR_NONE) {
      addPark(shared, env, thread, start);
    }
  });
}

// A virtual thread parks by leaving its carrier.
void onUnmount(jvmtiEnv* /*jvmti*/, JNIEnv* env, jthread thread) {
  whileOn([&](State& shared) {
    const JavaObjects& objects = JavaObjects::of(env);
    if (objects.lockThatParks(env, thread) == nullptr) return;
    shared.virtual_waits.begin(objects.idOf(env, thread), WaitKind::Park);
  });
}

void onMount(jvmtiEnv* /*jvmti*/, JNIEnv* env, jthread thread) {
  whileOn([&](State& shared) {
    if (shared.virtual_waits.isEmpty()) return;
    const std::int64_t id = JavaObjects::of(env).idOf(env, thread);
    if (const auto start = shared.virtual_waits.end(id, WaitKind::Park)) {
      addPark(shared, env, thread, *start);
    }
  });
}

void enableLockEvents(jvmtiEnv* jvmti, bool on) {
  enableEvent(jvmti, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, on);
  enableEvent(jvmti, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, on);
  watchExtensionEvent(jvmti, "VirtualThreadUnmount", on ? onUnmount : nullptr);
  watchExtensionEvent(jvmti, "VirtualThreadMount", on ? onMount : nullptr);
}

// A hook that is still in place is not inserted again: another profiler's stands in front of it.
bool hookPark(JavaVM* vm, State& shared, const VmLayout& layout, int jdk_version) {
  if (shared.park_hook) return true;
  // Trying a class that is not there would have the JVM open every jar of the class path.
  const NativeHook hook{.holder = jdk_version == 8 ? "sun/misc/Unsafe" : "jdk/internal/misc/Unsafe",
                        .name = "park",
                        .descriptor = "(ZJ)V",
                        .replacement = reinterpret_cast<void*>(parkAndTell),
                        .original = original_park,
                        .method_size = layout.method_size};
  if (insertHook(vm, newEnvironment(vm), hook)) shared.park_hook.emplace(hook);
  return shared.park_hook.has_value();
}

}  // namespace

CallbackGate<LockSource>& gate() {
  return source_gate;
}

void install(const Jvm& jvm, JNIEnv* env, Nanos threshold) {
  JavaObjects::of(env);
  if (state == nullptr) state = new State{newEnvironment(jvm.vm())};
  State& shared = *state;
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_monitor_events = 1;
  if (shared.jvmti->AddCapabilities(&capabilities) != JVMTI_ERROR_NONE ||
      !hookPark(jvm.vm(), shared, jvm.layout(), jvm.version())) {
    throw std::runtime_error("cannot follow this JVM's locks. Record `wall` instead.");
  }
  addCapability(shared.jvmti, NewerCapability::VirtualThreads);
  Callbacks()
      .set(JVMTI_EVENT_MONITOR_CONTENDED_ENTER, onMonitorBusy)
      .set(JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, onMonitorEntered)
      .install(shared.jvmti);
  shared.threshold = threshold;
  shared.start = monotonicNow();
  shared.is_on = true;
  enableLockEvents(shared.jvmti, true);
}

void remove(JavaVM* vm) {
  State* shared = state;
  if (shared == nullptr || !shared->is_on.exchange(false)) return;
  enableLockEvents(shared->jvmti, false);
  shared->virtual_waits.clear();
  if (shared->park_hook && removeHook(vm, newEnvironment(vm), *shared->park_hook)) {
    shared->park_hook.reset();
  }
}

}  // namespace jloupe::agent::lock_hooks
