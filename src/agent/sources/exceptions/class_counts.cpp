#include "agent/sources/exceptions/class_counts.h"

#include <algorithm>

#include "agent/sources/capture/rate_limit.h"

namespace jloupe::agent {

std::int64_t ClassCounts::Recent::add(std::int64_t amount, Nanos now) {
  const std::int64_t window = now / std::chrono::milliseconds(50);
  std::int64_t last = window_.load(std::memory_order_relaxed);
  if (window > last && window_.compare_exchange_strong(last, window)) count_ = 0;
  return count_ += amount;
}

// Classes that find no room share a slot. Their sums are then right on average.
ClassCounts::Slot& ClassCounts::slotOf(std::uint32_t class_hash) {
  constexpr std::size_t kMostProbes = 16;
  for (std::size_t probe = 0;; ++probe) {
    Slot& slot = slots_[(class_hash + probe) % slots_.size()];
    std::uint32_t owner = slot.hash.load(std::memory_order_relaxed);
    if (owner == 0 && slot.hash.compare_exchange_strong(owner, class_hash)) return slot;
    if (owner == class_hash || probe == kMostProbes) return slot;
  }
}

// A gap is a 200th of what the class has had in this window, and more if many classes are frequent.
// It varies by chance, so that lines that take turns are recorded alike.
std::optional<std::int64_t> ClassCounts::admit(std::uint32_t class_hash, Nanos now) {
  constexpr std::int64_t kAllRecorded = 200;
  constexpr std::int64_t kRecordsOfDoubling = 3000;
  Slot& slot = slotOf(class_hash);
  const std::int64_t made = slot.made.add(1, now);
  if (++slot.unrecorded < slot.gap && made > 1) return std::nullopt;
  const std::int64_t count = slot.unrecorded.exchange(0);
  if (count == 0) return std::nullopt;  // Another thread has taken it along.
  const std::int64_t doublings =
      std::min<std::int64_t>(recorded_.add(1, now) / kRecordsOfDoubling, 30);
  const std::int64_t mean = ((1 + made / kAllRecorded) << doublings) - 1;
  slot.gap =
      1 + static_cast<std::int64_t>(static_cast<double>(2 * mean + 1) * RateLimit::chanceAt(now));
  return count;
}

}  // namespace jloupe::agent
