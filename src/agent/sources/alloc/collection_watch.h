#pragma once

#include <jni.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <string_view>

#include "agent/sources/alloc/live_object.h"
#include "common/jvm/vm_statistics.h"

namespace jloupe::agent {

struct HeapFacts {
  std::string_view counters;    // The JVM's own. Empty under -XX:-UsePerfData.
  std::int64_t g1_region_size;  // 0 under another collector.
};

// Tells whether a collection that could have freed an object has run since its allocation. No
// collector says so, but each shows it: after every pause the watch drops one object of its own, a
// canary, and whatever frees that has examined all that is older. The exception is a large object,
// which starts in the old generation. For those the JVM's counters decide.
class CollectionWatch {
 public:
  // As the JVM counts them.
  struct PauseCounts {
    std::int64_t young = 0;
    std::int64_t full = 0;
    std::int64_t cycle = 0;
  };

  struct Birth {
    std::uint64_t pauses;  // Before it.
    bool is_large;
    PauseCounts counted;  // Only for a large object.
  };

  struct Progress {
    std::optional<std::uint64_t> examined_pauses;  // The latest birth that a canary vouches for.
    PauseCounts pauses;
    CollectionCounts counts;
    std::optional<Nanos> last_collection;

    [[nodiscard]] bool hasCollectedSince(const Birth& birth) const;
    [[nodiscard]] bool couldHaveFreed(const Birth& birth) const;
  };

  CollectionWatch(JNIEnv* env, const HeapFacts& heap);

  // On the VM thread, at the end of each of the collector's pauses.
  static void pauseEnded();
  static std::uint64_t pauses() { return pause_count; }

  // Right after the allocation. It may allocate, and so run any callback of the JVM's.
  Birth noteBirth(JNIEnv* env, std::int64_t size);
  Progress look(JNIEnv* env);
  void close(JNIEnv* env);

 private:
  struct Canary {
    std::uint64_t pauses;
    jweak reference;
  };

  void dropCanary(JNIEnv* env, std::uint64_t pauses);
  [[nodiscard]] bool isGenerational() const;
  [[nodiscard]] std::int64_t smallestLargeObject() const;
  [[nodiscard]] CollectionCounts countsOf(const PauseCounts& now) const;
  [[nodiscard]] PauseCounts countPauses() const;

  static inline std::atomic<std::uint64_t> pause_count{0};
  static inline std::atomic<Nanos> last_pause_end{};

  const PerfData counters_;
  const std::optional<std::string_view> collector_;
  const PauseCounts at_start_;
  const std::int64_t g1_region_size_;
  std::atomic<std::int64_t> smallest_large_object_;
  std::atomic<std::uint64_t> pauses_with_canary_{UINT64_MAX};

  std::mutex mutex_;
  bool is_open_ = true;
  std::deque<Canary> canaries_;
  std::int64_t collections_seen_ = 0;
  Progress progress_;
};

}  // namespace jloupe::agent
