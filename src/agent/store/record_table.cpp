#include "agent/store/record_table.h"

namespace jloupe::agent {

RecordId RecordTable::allocate(std::size_t size) {
  const std::size_t with_key = kWord + (size + kWord - 1) / kWord * kWord;
  const std::size_t start = used_.fetch_add(with_key, std::memory_order_relaxed);
  if (start + with_key > arena_.size()) return RecordId::None;
  return static_cast<RecordId>(start + kWord);
}

void RecordTable::publish(RecordKey key, RecordId id) {
  keyOf(id) = key.word();
  for (std::size_t probe = 0; probe < kMaxProbes; ++probe) {
    std::atomic<RecordId>& candidate = slot(key, probe);
    RecordId present = RecordId::None;
    if (candidate.compare_exchange_strong(present, id, std::memory_order_acq_rel)) return;
    if (keyOf(present) == key.word()) {
      candidate.store(id, std::memory_order_release);
      return;
    }
  }
}

}  // namespace jloupe::agent
