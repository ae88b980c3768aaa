#include "agent/sources/memory/memory_watch.h"

#include "agent/hotspot/heap/java_heap.h"
#include "agent/jvmti/direct_buffers.h"
#include "common/events/schema/usage_events.h"

namespace jloupe::agent {

// A JVM that is starting need not wait for the watcher, unless another event could see it join.
void MemoryWatch::startInJava(JNIEnv* /*env*/) {
  const AgentOptions& options = context().options;
  const bool may_join_later =
      context().env == nullptr && options.eventNames().size() == 1 && options.has(kCpuEvent);
  watch(
      [this](JNIEnv* own, bool is_last) {
        look(own, is_last);
        return std::chrono::seconds(1);
      },
      std::chrono::milliseconds(may_join_later ? 100 : 0));
}

// To count the pages of a large heap takes long, so that gets a thousandth of a core.
void MemoryWatch::look(JNIEnv* env, bool is_last) {
  constexpr int kRestPerWork = 1000;
  constexpr Nanos kLongestAtEnd = std::chrono::milliseconds(20);
  const Jvm& jvm = context().jvm;
  if (!meter_) {
    const AddressRange heap = JavaHeap::reservedRange(jvm.tables());
    meter_.emplace("/proc/self", heap.begin == heap.end
                                     ? std::nullopt
                                     : std::optional(proc::Extent{heap.begin, heap.end}));
    counters_.emplace(jvm.perfMemory().bytes());
  }
  const std::optional<std::int64_t> direct_buffers = readDirectBufferBytes(env);
  const Nanos now = monotonicNow();
  std::optional<MemoryUse> use = meter_->readTotals(*counters_);
  if (!use) return;
  use->direct_buffers = direct_buffers;
  if (now - last_count_ >= kRestPerWork * cost_of_count_ ||
      (is_last && cost_of_count_ < kLongestAtEnd)) {
    const Nanos before = readClock(CLOCK_THREAD_CPUTIME_ID);
    meter_->countPages(*counters_, *use);
    cost_of_count_ = readClock(CLOCK_THREAD_CPUTIME_ID) - before;
    last_count_ = now;
  }
  const std::scoped_lock lock(mutex_);
  readings_.emplace_back(now, *use);
}

void MemoryWatch::flush(const ChunkOutput& out, FlushPeriod /*period*/) {
  const auto field = [](MemoryUse::Bytes bytes) { return bytes.value_or(schema::kNotAvailable); };
  const std::scoped_lock lock(mutex_);
  for (const auto& [time, use] : std::exchange(readings_, {})) {
    schema::write(out.events,
                  schema::MemoryReading{.start_time = std::max(time - out.origin, Nanos(0)),
                                        .resident = use.resident,
                                        .limit = field(use.limit),
                                        .heap = field(use.heap),
                                        .metaspace = field(use.metaspace),
                                        .code_cache = field(use.code_cache),
                                        .thread_stacks = field(use.thread_stacks),
                                        .direct_buffers = field(use.direct_buffers),
                                        .mapped_files = field(use.mapped_files)});
  }
}

}  // namespace jloupe::agent
