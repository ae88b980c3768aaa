#include "agent/sources/perf/event_meter.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "agent/arch/machine.h"

namespace jloupe::agent {

EventMeter::Reading EventMeter::read(int signalled_descriptor) {
  Reading reading{.ring_head = ringHead()};
  for (std::uint64_t at = ring_tail_; at < reading.ring_head; at += headerAt(at).size) {
    if (headerAt(at).type == PERF_RECORD_SAMPLE) ++reading.overflows;
  }
  const bool has_overflowed =
      ring_ != nullptr ? reading.overflows > 0 : isOpen() && signalled_descriptor == descriptor_;
  const std::optional<std::int64_t> count = has_overflowed ? scaledCount() : std::nullopt;
  if (!count) return reading;

  reading.count = *count;
  reading.periods =
      std::max<std::int64_t>(0, (*count + uncounted_ + period_ / 2) / period_ - periods_);
  if (periods_ == 0 && reading.periods > 0 && uncounted_ > 0) {
    ioctl(descriptor_, PERF_EVENT_IOC_PERIOD, &period_);
  }
  periods_ += reading.periods;
  return reading;
}

// A sample is its header and its pc. The number of frames and the frames may follow.
Overflow EventMeter::takeOverflow(std::span<Frame> room) {
  while (headerAt(ring_tail_).type != PERF_RECORD_SAMPLE) ring_tail_ += headerAt(ring_tail_).size;
  const std::uint64_t start = ring_tail_;
  const perf_event_header header = headerAt(start);
  ring_tail_ += header.size;
  if ((header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL) {
    return {wordAt(start + kWord), {}};
  }
  // The first frame only says that the kernel's follow, and the second is the pc.
  const std::uint64_t first_frame = start + 4 * kWord;
  const std::size_t depth = ring_tail_ > first_frame ? (ring_tail_ - first_frame) / kWord : 0;
  const std::span<Frame> frames = room.last(std::min(depth, room.size()));
  for (std::size_t index = 0; index < frames.size(); ++index) {
    // A call may be its function's last instruction.
    frames[index] = Frame::kernel(wordAt(first_frame + index * kWord) - (index > 0 ? 1 : 0));
  }
  return {0, frames};
}

void EventMeter::finish(const Reading& reading) {
  if (ring_ == nullptr) return;
  ring_tail_ = ringHead();
  __atomic_store_n(&ring_->data_tail, ring_tail_, __ATOMIC_RELEASE);
  if (ring_tail_ == reading.ring_head) return;
  if (reading.count < 0) {
    ++periods_;
  } else {
    uncounted_ -= scaledCount().value_or(reading.count) - reading.count;
  }
}

std::uint64_t EventMeter::ringHead() const {
  return ring_ == nullptr ? 0 : __atomic_load_n(&ring_->data_head, __ATOMIC_ACQUIRE);
}

std::uint64_t EventMeter::wordAt(std::uint64_t position) const {
  const std::size_t data_size = (kRingPages - 1) * arch::pageSize();
  return *reinterpret_cast<const volatile std::uint64_t*>(addressOf(ring_) + arch::pageSize() +
                                                          position % data_size);
}

perf_event_header EventMeter::headerAt(std::uint64_t position) const {
  auto header = std::bit_cast<perf_event_header>(wordAt(position));
  header.size = std::max<std::uint16_t>(header.size, sizeof header);
  return header;
}

// Events take turns when the CPU has too few counters. Each stands for the time that it missed.
std::optional<std::int64_t> EventMeter::scaledCount() const {
  struct {
    std::uint64_t count, time_enabled, time_running;
  } value{};
  if (::read(descriptor_, &value, sizeof value) != sizeof value || value.time_running == 0) {
    return std::nullopt;
  }
  const double scale =
      static_cast<double>(value.time_enabled) / static_cast<double>(value.time_running);
  return static_cast<std::int64_t>(static_cast<double>(value.count) * scale);
}

}  // namespace jloupe::agent
