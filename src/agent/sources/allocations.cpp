#include "agent/sources/allocations.h"

#include <cmath>
#include <stdexcept>

#include "agent/jvmti/calls.h"
#include "agent/jvmti/newer.h"
#include "agent/os/own_thread.h"
#include "agent/sources/java_objects.h"

namespace jloupe::agent::allocations {
namespace {

struct State {
  jvmtiEnv* jvmti;
  std::atomic<double> interval{};
  std::atomic<bool> records_all{};
  std::mutex mutex{};
  std::shared_ptr<LiveObjects> live{};

  std::shared_ptr<LiveObjects> liveObjects() {
    const std::scoped_lock lock(mutex);
    return live;
  }
  void follow(std::shared_ptr<LiveObjects> objects) {
    const std::scoped_lock lock(mutex);
    live = std::move(objects);
  }
};

std::atomic<State*> state{nullptr};  // Never freed.

// The JVM samples bytes at random, so an object's chance grows with its size, and levels off at 1.
std::int64_t bytesBehind(jlong size, double interval) {
  const double part = static_cast<double>(size) / interval;
  return std::llround(static_cast<double>(size) / -std::expm1(-part));
}

void record(JNIEnv* env, jobject object, const Sample& allocation, const Culprit& culprit) {
  State& shared = *state;
  const std::shared_ptr<LiveObjects> live = shared.liveObjects();
  std::optional<LiveObject> kept;
  JavaSampler::use([&](JavaSampler& sampler) {
    sampler.locate(allocation, culprit, [&](const Sample& sample, const StackTaker::Stack& stack) {
      if (shared.records_all) stack.add(sample);
      if (!live) return;
      kept = {sample.time, sample.actual, sample.weight, culprit.type,
              culprit.virtual_thread ? *culprit.virtual_thread
                                     : sampler.threads().describe(sample.thread)};
      live->stacks().copy(stack, *kept);
    });
  });
  if (const std::size_t dropped = kept ? live->add(env, object, *std::move(kept)) : 0) {
    JavaSampler::use([&](JavaSampler& sampler) {
      sampler.store().countLoss(LossCause::RateLimit, {}, EventId::Live, dropped);
    });
  }
}

void JNICALL onAllocation(jvmtiEnv* jvmti, JNIEnv* env, jthread thread, jobject object, jclass type,
                          jlong size) {
  if (isOwnThread()) return;
  const Nanos now = monotonicNow();
  std::optional<std::int64_t> weight;
  JavaSampler::use([&](JavaSampler& sampler) {
    weight = sampler.admit(EventId::Allocation, bytesBehind(size, state.load()->interval), now);
  });
  if (!weight) return;
  try {
    record(env, object,
           {.time = now,
            .weight = *weight,
            .thread = {},
            .event = EventId::Allocation,
            .actual = size},
           JavaObjects::of(env).describe(jvmti, env, thread, type));
  } catch (const std::exception&) {
    // Out of memory. The sample is gone.
  }
}

// On the thread that is about to throw OutOfMemoryError.
void JNICALL onResourceExhausted(jvmtiEnv* /*jvmti*/, JNIEnv* env, jint flags,
                                 const void* /*reserved*/, const char* /*description*/) {
  if ((flags & JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP) == 0) return;
  try {
    if (const auto live = state.load()->liveObjects()) {
      live->survey(env, LiveObjects::Occasion::OutOfMemory);
    }
  } catch (const std::exception&) {
    // Out of native memory too. The survey before stands.
  }
}

void JNICALL onPauseEnd(jvmtiEnv* /*jvmti*/) {
  CollectionWatch::pauseEnded();
}

void watchHeap(jvmtiEnv* jvmti, bool on) {
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_garbage_collection_events = 1;
  capabilities.can_generate_resource_exhaustion_heap_events = 1;
  if (on) jvmti->AddCapabilities(&capabilities);
  enableEvent(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, on);
  enableEvent(jvmti, JVMTI_EVENT_RESOURCE_EXHAUSTED, on);
}

}  // namespace

void start(jvmtiEnv* jvmti, JNIEnv* env, const AgentOptions& options,
           std::shared_ptr<LiveObjects> live) {
  JavaObjects::of(env);
  if (state == nullptr) state = new State{jvmti};
  State& shared = *state;
  if (!addCapability(jvmti, NewerCapability::SampledAllocations)) {
    throw std::runtime_error(
        "cannot sample allocations: the JVM lets one agent do that, and another has it. Stop that "
        "one first.");
  }
  shared.interval =
      static_cast<double>(std::max(options.settingOf(kAllocEvent), options.settingOf(kLiveEvent)));
  shared.records_all = options.has(kAllocEvent);
  setHeapSamplingInterval(jvmti, static_cast<jint>(shared.interval));
  Callbacks()
      .set(kSampledAllocationEvent, onAllocation)
      .set(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, onPauseEnd)
      .set(JVMTI_EVENT_RESOURCE_EXHAUSTED, onResourceExhausted)
      .install(jvmti);
  watchHeap(jvmti, live != nullptr);
  shared.follow(std::move(live));
  enableEvent(jvmti, kSampledAllocationEvent, true);
}

void stop() {
  State* shared = state;
  if (shared == nullptr) return;
  enableEvent(shared->jvmti, kSampledAllocationEvent, false);
  watchHeap(shared->jvmti, false);
  relinquishCapability(shared->jvmti, NewerCapability::SampledAllocations);
  shared->follow(nullptr);
}

}  // namespace jloupe::agent::allocations
