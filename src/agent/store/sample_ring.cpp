#include "agent/store/sample_ring.h"

namespace jloupe::agent {

bool SampleRing::push(const Sample& sample, std::span<const Frame> frames) {
  const std::uint64_t length = kHeaderWords + frames.size();
  const auto cells = words();
  std::uint64_t start = head_.load(std::memory_order_relaxed);
  do {
    if (start + length > tail_.load(std::memory_order_acquire) + cells.size()) return false;
  } while (!head_.compare_exchange_weak(start, start + length, std::memory_order_relaxed));

  std::uint64_t position = start;
  const auto put = [&](std::uint64_t value) {
    cells[++position & (cells.size() - 1)].store(value, std::memory_order_relaxed);
  };
  put(sample.time.count());
  put(sample.weight);
  put(static_cast<std::uint64_t>(sample.thread));
  put(sample.pc);
  put(static_cast<std::uint64_t>(sample.state) << 40 |
      static_cast<std::uint64_t>(sample.event) << 32 |
      static_cast<std::uint32_t>(sample.compiled_code));
  put(sample.actual);
  put(static_cast<std::uint64_t>(sample.virtual_thread) << 32 |
      static_cast<std::uint32_t>(sample.type));
  for (const Frame frame : frames) put(frame.word());
  word(start).store(length, std::memory_order_release);  // The reader waits for this word.
  return true;
}

}  // namespace jloupe::agent
