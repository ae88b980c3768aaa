#include "agent/sources/alloc/collection_watch.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace jloupe::agent {
namespace {

// G1 pauses twice in a concurrent cycle: to remark, and to clean up.
constexpr std::int64_t kPausesPerG1Cycle = 2;

// The first call keeps the class for the life of the process.
jclass canaryClass(JNIEnv* env) {
  static auto* const kClass =
      static_cast<jclass>(env->NewGlobalRef(env->FindClass("java/lang/Object")));
  return kClass;
}

}  // namespace

bool CollectionWatch::Progress::hasCollectedSince(const Birth& birth) const {
  return examined_pauses && birth.pauses <= *examined_pauses;
}

// A cycle that was under way at the birth takes the object for live, so it needs the next remark.
bool CollectionWatch::Progress::couldHaveFreed(const Birth& birth) const {
  if (!birth.is_large) return hasCollectedSince(birth);
  return pauses.full > birth.counted.full || pauses.cycle > birth.counted.cycle + kPausesPerG1Cycle;
}

CollectionWatch::CollectionWatch(JNIEnv* env, const HeapFacts& heap)
    : counters_(heap.counters),
      collector_(statisticsOf(counters_).collector),
      at_start_(countPauses()),
      g1_region_size_(heap.g1_region_size),
      smallest_large_object_(smallestLargeObject()) {
  canaryClass(env);
}

void CollectionWatch::pauseEnded() {
  last_pause_end = monotonicNow();
  ++pause_count;
}

CollectionWatch::Birth CollectionWatch::noteBirth(JNIEnv* env, std::int64_t size) {
  const std::uint64_t pauses = pause_count;
  if (pauses_with_canary_.exchange(pauses) != pauses) dropCanary(env, pauses);
  const bool is_large = size >= smallest_large_object_;
  return {pauses, is_large, is_large ? countPauses() : PauseCounts()};
}

void CollectionWatch::dropCanary(JNIEnv* env, std::uint64_t pauses) {
  // Generational ZGC frees no weakly held object in its young collections, so canaries pile up.
  constexpr std::size_t kMostCanaries = 4096;
  if (env->ExceptionCheck() == JNI_TRUE) return;
  jobject canary = env->AllocObject(canaryClass(env));
  env->ExceptionClear();
  if (canary == nullptr) return;
  const std::scoped_lock lock(mutex_);
  if (canaries_.size() == kMostCanaries) {
    env->DeleteWeakGlobalRef(canaries_.front().reference);
    canaries_.pop_front();
  }
  if (jweak reference = is_open_ ? env->NewWeakGlobalRef(canary) : nullptr) {
    canaries_.push_back({pauses, reference});
  }
  env->DeleteLocalRef(canary);
}

CollectionWatch::Progress CollectionWatch::look(JNIEnv* env) {
  const std::scoped_lock lock(mutex_);
  const std::size_t freed = std::erase_if(canaries_, [&](const Canary& canary) {
    if (env->IsSameObject(canary.reference, nullptr) == JNI_FALSE) return false;
    env->DeleteWeakGlobalRef(canary.reference);
    progress_.examined_pauses = std::max(progress_.examined_pauses.value_or(0), canary.pauses);
    return true;
  });
  if (freed > 0) ++collections_seen_;

  progress_.pauses = countPauses();
  const CollectionCounts counts = countsOf(progress_.pauses);
  if (counts != progress_.counts || freed > 0) progress_.last_collection = last_pause_end;
  progress_.counts = counts;
  smallest_large_object_ = smallestLargeObject();
  return progress_;
}

void CollectionWatch::close(JNIEnv* env) {
  const std::scoped_lock lock(mutex_);
  is_open_ = false;
  for (const Canary& canary : std::exchange(canaries_, {})) {
    env->DeleteWeakGlobalRef(canary.reference);
  }
}

// The counters of the other collectors do not tell one kind of collection from another.
bool CollectionWatch::isGenerational() const {
  return collector_ == "G1" || collector_ == "Parallel" || collector_ == "Serial";
}

std::int64_t CollectionWatch::smallestLargeObject() const {
  if (g1_region_size_ > 0) return g1_region_size_ / 2;
  const auto eden = counters_.number("sun.gc.generation.0.space.0.capacity");
  return isGenerational() && eden ? *eden / 2 : std::numeric_limits<std::int64_t>::max();
}

// A JVM that is starting has these counters, but not yet the one that their times need.
CollectionWatch::PauseCounts CollectionWatch::countPauses() const {
  return {.young = counters_.number("sun.gc.collector.0.invocations").value_or(0),
          .full = counters_.number("sun.gc.collector.1.invocations").value_or(0),
          .cycle = counters_.number("sun.gc.collector.2.invocations").value_or(0)};
}

CollectionCounts CollectionWatch::countsOf(const PauseCounts& now) const {
  if (!isGenerational()) return {.other = collections_seen_};
  const auto cyclesOf = [](const PauseCounts& pauses) {
    return (pauses.cycle + 1) / kPausesPerG1Cycle;
  };
  return {.young = now.young - at_start_.young,
          .full = now.full - at_start_.full,
          .concurrent = cyclesOf(now) - cyclesOf(at_start_)};
}

}  // namespace jloupe::agent
