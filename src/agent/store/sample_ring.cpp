#include "agent/store/sample_ring.h"

#include <cstring>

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
  SampleWords header;
  std::memcpy(header.data(), &sample, sizeof header);
  for (const std::uint64_t part : header) put(part);
  for (const Frame frame : frames) put(frame.word());
  word(start).store(length, std::memory_order_release);  // The reader waits for this word.
  return true;
}

}  // namespace jloupe::agent
