#include "agent/control/java_sources.h"

#include "agent/control/java_threads.h"
#include "agent/jvmti/calls.h"
#include "agent/jvmti/java_thread.h"
#include "agent/os/threads.h"
#include "agent/sources/allocations.h"
#include "agent/sources/locks.h"

namespace jloupe::agent {
namespace {

constexpr const char* kWatcherName = "jloupe watcher";

bool usesAllocations(const AgentOptions& options) {
  return options.has(kAllocEvent) || options.has(kLiveEvent);
}

}  // namespace

JavaSources::JavaSources(const AgentOptions& options, Jvm& jvm, CpuSampler& threads, Store& store,
                         std::function<void()> before_forced_collection)
    : options_(options),
      jvm_(jvm),
      before_forced_collection_(std::move(before_forced_collection)),
      sampler_(options, threads, store) {}

void JavaSources::requireAvailable(const AgentOptions& options, const Jvm& jvm) {
  constexpr int kFirstWithHeapSampler = 11;
  if (!usesAllocations(options) || jvm.version() >= kFirstWithHeapSampler) return;
  throw std::runtime_error("`alloc` and `live` need JDK 11 or newer, and this is JDK " +
                           std::to_string(jvm.version()) +
                           ". Count allocations exactly instead: -e counts --count-allocations.");
}

void JavaSources::dropUnavailable(AgentOptions& options, const Jvm& jvm, Warnings& warnings) {
  try {
    requireAvailable(options, jvm);
  } catch (const std::runtime_error& error) {
    std::erase_if(options.events, [](const ChosenEvent& event) {
      return event.kind->setting.option == kAllocEvent;
    });
    if (options.eventNames().empty()) throw;
    warnings.add("event-refused", error.what());
  }
}

void JavaSources::start(JNIEnv* env, Refusals& refusals) {
  if (!usesAllocations(options_) && !options_.has(kLockEvent) && options_.threads.empty()) return;
  const LocalFrame frame(env);
  findSystemThreadGroup(jvm_.jvmti(), env);
  is_started_ = true;
  sampler_.activate();
  if (options_.has(kLockEvent)) {
    const Nanos threshold(options_.settingOf(kLockEvent));
    refusals.attempt(
        {"lock"}, [&] { locks::start(jvm_.vm(), env, jvm_.layout(), jvm_.version(), threshold); });
  }
  if (usesAllocations(options_))
    refusals.attempt({"alloc", "live"}, [&] { startAllocations(env); });
  if (options_.threads.empty() && !liveObjects()) return;
  (void)watcher_.start(kWatcherName, [this] {
    const CpuSampler::OwnThreadScope scope(sampler_.threads());
    asJavaThread(jvm_.vm(), kWatcherName, [this](JNIEnv* own) { watch(own); });
  });
}

void JavaSources::startAllocations(JNIEnv* env) {
  static jvmtiEnv* const kJvmti = jvm_.newQuietEnvironment();
  if (!options_.has(kLiveEvent)) return allocations::start(kJvmti, env, options_, nullptr);
  auto live =
      std::make_shared<LiveObjects>(env, HeapFacts{jvm_.perfMemory().bytes(), jvm_.g1RegionSize()});
  allocations::start(kJvmti, env, options_, live);
  exit_hook_.add(env);
  const std::scoped_lock lock(live_mutex_);
  live_ = std::move(live);
}

// A JVM that exits loses nothing by a pause, and a short program may have had no collection.
void JavaSources::threadStarted(JNIEnv* env, jthread thread) {
  if (!exit_hook_.is(env, thread)) return;
  if (const auto live = liveObjects()) endLiveObjects(env, !live->hasJustRunOutOfMemory());
}

void JavaSources::surveyLiveObjects(JNIEnv* env) {
  if (const auto live = liveObjects()) live->survey(env);
}

void JavaSources::endLiveObjects(JNIEnv* env, bool collects) {
  const std::shared_ptr<LiveObjects> live = liveObjects();
  const std::scoped_lock lock(end_mutex_);
  if (!live || std::exchange(has_ended_live_objects_, true)) return;
  if (collects) {
    before_forced_collection_();
    jvm_.jvmti()->ForceGarbageCollection();
  }
  live->survey(env,
               collects ? LiveObjects::Occasion::ForcedCollection : LiveObjects::Occasion::Usual);
  live->close(env);
}

void JavaSources::jvmIsEnding(JNIEnv* env) {
  JvmState running = JvmState::Running;
  jvm_state_.compare_exchange_strong(running,
                                     env == nullptr ? JvmState::Bypassed : JvmState::Ending);
  if (env != nullptr) surveyLiveObjects(env);
}

void JavaSources::stop() {
  if (!is_started_.exchange(false)) return;
  doorbell_.ring();
  // A thread that exits from inside the JVM holds up every safepoint, and with it the watcher.
  if (jvm_state_ != JvmState::Bypassed) watcher_.join();
  if (jvm_state_ == JvmState::Running && (usesAllocations(options_) || options_.has(kLockEvent))) {
    onNewJavaThread(jvm_.vm(), "jloupe stop", [this](JNIEnv* env) {
      endLiveObjects(env);
      exit_hook_.remove(env);
      allocations::stop();
      locks::stop(jvm_.vm());
    });
  }
  sampler_.deactivate();
}

std::shared_ptr<LiveObjects> JavaSources::liveObjects() const {
  const std::scoped_lock lock(live_mutex_);
  return live_;
}

std::shared_ptr<const LiveSurvey> JavaSources::liveSurvey() const {
  const std::shared_ptr<LiveObjects> live = liveObjects();
  return live ? live->lastSurvey() : nullptr;
}

// The collector's callbacks may not call the JVM, and from JDK 21 on the JVM is not told when one
// thread renames another. So this thread looks for both, with at most 1/200 of a core.
void JavaSources::watch(JNIEnv* env) {
  constexpr Nanos kShortestRest = std::chrono::milliseconds(20);
  constexpr int kRestPerWork = 200;
  const std::shared_ptr<LiveObjects> live = liveObjects();
  while (is_started_) {
    const Nanos before = readClock(CLOCK_THREAD_CPUTIME_ID);
    if (live && live->isSurveyDue()) live->survey(env);
    if (!options_.threads.empty()) {
      for (const ThreadDescription& thread : describeAllJavaThreads(jvm_, env)) {
        sampler_.threads().setJavaName(thread);
      }
    }
    doorbell_.wait(kShortestRest + kRestPerWork * (readClock(CLOCK_THREAD_CPUTIME_ID) - before));
  }
}

}  // namespace jloupe::agent
