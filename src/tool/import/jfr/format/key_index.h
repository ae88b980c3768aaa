#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace jloupe::tool::jfr_import {

// Numbers distinct keys in the order in which they are added. Every frame of a file is looked up,
// and cache misses are what that costs. So the slots hold only numbers, and the keys of the
// common frames, which come first, lie together.
class KeyIndex {
 public:
  static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};

  [[nodiscard]] std::uint32_t find(std::uint64_t key) const { return slots_[slotOf(key)]; }

  // The key's number, and whether it is new.
  std::pair<std::uint32_t, bool> add(std::uint64_t key) {
    const std::size_t slot = slotOf(key);
    if (slots_[slot] != kAbsent) [[likely]] {
      return {slots_[slot], false};
    }
    return {addAt(slot, key), true};
  }

 private:
  static constexpr int kFirstSlotBits = 4;

  [[nodiscard]] std::size_t slotOf(std::uint64_t key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    std::size_t slot = (key ^ key >> 29) * kGoldenRatio >> shift_;
    while (slots_[slot] != kAbsent && keys_[slots_[slot]] != key) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }
  std::uint32_t addAt(std::size_t slot, std::uint64_t key);

  std::vector<std::uint32_t> slots_ = std::vector(1 << kFirstSlotBits, kAbsent);
  std::size_t shift_ = 64 - kFirstSlotBits;
  std::vector<std::uint64_t> keys_;
};

}  // namespace jloupe::tool::jfr_import
