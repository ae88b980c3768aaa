#pragma once

#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "agent/store/frame.h"

namespace jloupe::agent {

// Where a perf event's counter overflowed.
struct Overflow {
  Address pc = 0;  // 0 in the kernel, whose addresses are secret.
  std::span<const Frame> kernel_frames;
};

// Turns the counter of one perf event on one thread into whole periods. Signal-safe.
class EventMeter {
 public:
  static constexpr std::size_t kRingPages = 2;  // The first is the kernel's header.

  struct Reading {
    std::int64_t count = -1;  // If nothing has overflowed.
    std::int64_t periods = 0;
    std::int64_t overflows = 0;  // In the ring.
    std::uint64_t ring_head = 0;
  };

  EventMeter() = default;
  // `ring` is null where the kernel refused to lock memory for one.
  EventMeter(int descriptor, perf_event_mmap_page* ring, std::int64_t period,
             std::int64_t first_period)
      : descriptor_(descriptor), ring_(ring), period_(period), uncounted_(period - first_period) {}

  [[nodiscard]] bool isOpen() const { return period_ != 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] perf_event_mmap_page* ring() const { return ring_; }
  [[nodiscard]] std::int64_t period() const { return period_; }

  // Takes the periods that have passed since the last reading.
  Reading read(int signalled_descriptor);

  // The next of a reading's overflows. Its frames are put at the end of `room`.
  Overflow takeOverflow(std::span<Frame> room);

  // Leaves out what has overflowed since the reading, which the profiler itself has caused.
  void finish(const Reading& reading);

 private:
  [[nodiscard]] std::uint64_t ringHead() const;
  [[nodiscard]] std::uint64_t wordAt(std::uint64_t position) const;
  [[nodiscard]] perf_event_header headerAt(std::uint64_t position) const;
  [[nodiscard]] std::optional<std::int64_t> scaledCount() const;

  int descriptor_ = 0;
  perf_event_mmap_page* ring_ = nullptr;
  std::int64_t period_ = 0;
  std::int64_t uncounted_ = 0;  // Added to the kernel's count.
  std::int64_t periods_ = 0;
  std::uint64_t ring_tail_ = 0;
};

}  // namespace jloupe::agent
