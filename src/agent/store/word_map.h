#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace jloupe::agent {

// A flat hash map from words. The writer looks up every frame of every sample in one, where a map
// of nodes would cost a division and a further cache miss each time.
template <typename Value>
class WordMap {
 public:
  // Valid until the next `add`.
  [[nodiscard]] const Value* find(std::uint64_t key) const {
    if (slots_.empty()) return nullptr;
    const Slot& slot = slots_[indexOf(key)];
    return slot.used ? &slot.value : nullptr;
  }

  // Replaces the value of a key that is there.
  const Value& add(std::uint64_t key, Value value) {
    if (find(key) == nullptr && ++count_ > slots_.size() / 2) grow();
    return (slots_[indexOf(key)] = {key, value, true}).value;
  }

  [[nodiscard]] std::size_t memory() const { return slots_.size() * sizeof(Slot); }

 private:
  struct Slot {
    std::uint64_t key;
    Value value;
    bool used;
  };

  [[nodiscard]] std::size_t indexOf(std::uint64_t key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> 32 & mask;
    while (slots_[index].used && slots_[index].key != key) index = (index + 1) & mask;
    return index;
  }

  void grow() {
    const std::size_t size = std::max<std::size_t>(64, 2 * slots_.size());
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.used) slots_[indexOf(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace jloupe::agent
