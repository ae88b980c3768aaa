#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "agent/os/clocks.h"
#include "agent/os/pages.h"
#include "agent/store/frame.h"
#include "common/jvm/thread_state.h"

namespace jloupe::agent {

// Names one thread under one name. Never reused.
enum class ThreadId : std::uint64_t {};

// Any other value is the index of a perf event in the options.
enum class EventId : std::uint8_t { Live = 0xfa, Park, Monitor, Allocation, Wall, Cpu };

struct Sample {
  Nanos time;           // Monotonic. Each sample of a thread has a time of its own.
  std::int64_t weight;  // The nanoseconds, bytes or events that it stands for.
  ThreadId thread;
  Address pc = 0;
  RecordId compiled_code = RecordId::None;  // The CompiledCodeRecord that holds the pc.
  EventId event = EventId::Cpu;
  ThreadState state = ThreadState::Unknown;

  // Of an allocation or a wait for a lock.
  std::int64_t actual = 0;                   // The object's size, or the wait's length.
  RecordId type = RecordId::None;            // A LabelRecord, as is the next.
  RecordId virtual_thread = RecordId::None;  // If it stands in for `thread`.

  [[nodiscard]] Nanos cpuTime() const { return Nanos(event == EventId::Cpu ? weight : 0); }
};

using SampleSink = std::function<void(const Sample&, std::span<const Frame>)>;

// Carries samples from any number of signal handlers to one reader, in order per thread.
class SampleRing {
 public:
  // `size` is a power of two.
  explicit SampleRing(std::size_t size) : pages_(size) {}

  // Signal-safe. `frames` are leaf first, and none means those of the thread's last sample. False
  // when there is no room.
  bool push(const Sample& sample, std::span<const Frame> frames);

  [[nodiscard]] bool isQuarterFull() const {
    return head_.load(std::memory_order_relaxed) - tail_.load(std::memory_order_relaxed) >
           words().size() / 4;
  }

  // Calls `take(sample, frames)` for what was pushed before this call. False if it had to stop at a
  // sample that a handler is still writing.
  template <typename Take>
  bool drain(Take&& take) {
    const std::uint64_t end = head_.load(std::memory_order_acquire);
    std::vector<Frame> frames;
    for (std::uint64_t tail = tail_.load(std::memory_order_relaxed); tail != end;) {
      const std::uint64_t length = word(tail).load(std::memory_order_acquire);
      if (length == 0) return false;
      const auto next = [&] {
        std::atomic<std::uint64_t>& cell = word(tail++);
        const std::uint64_t value = cell.load(std::memory_order_relaxed);
        cell.store(0, std::memory_order_relaxed);
        return value;
      };
      next();
      Sample sample{Nanos(next()), static_cast<std::int64_t>(next()), static_cast<ThreadId>(next()),
                    next()};
      const std::uint64_t last = next();
      sample.compiled_code = static_cast<RecordId>(last);
      sample.event = static_cast<EventId>(last >> 32);
      sample.state = static_cast<ThreadState>(last >> 40);
      sample.actual = static_cast<std::int64_t>(next());
      const std::uint64_t labels = next();
      sample.type = static_cast<RecordId>(labels);
      sample.virtual_thread = static_cast<RecordId>(labels >> 32);
      frames.resize(length - kHeaderWords);
      for (Frame& frame : frames) frame = Frame(next());
      tail_.store(tail, std::memory_order_release);
      take(sample, std::span<const Frame>(frames));
    }
    return true;
  }

  // Only while nobody uses the ring.
  void clear() {
    pages_.clear();
    head_ = 0;
    tail_ = 0;
  }

 private:
  static constexpr std::uint64_t kHeaderWords = 8;

  [[nodiscard]] std::span<std::atomic<std::uint64_t>> words() const {
    return pages_.as<std::atomic<std::uint64_t>>();
  }
  [[nodiscard]] std::atomic<std::uint64_t>& word(std::uint64_t position) const {
    return words()[position & (words().size() - 1)];
  }

  Pages pages_;
  std::atomic<std::uint64_t> head_{0};
  std::atomic<std::uint64_t> tail_{0};
};

}  // namespace jloupe::agent
