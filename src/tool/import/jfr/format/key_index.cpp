#include "tool/import/jfr/format/key_index.h"

namespace jloupe::tool::jfr_import {

std::uint32_t KeyIndex::addAt(std::size_t slot, std::uint64_t key) {
  const auto added = static_cast<std::uint32_t>(keys_.size());
  slots_[slot] = added;
  keys_.push_back(key);
  if (3 * keys_.size() <= slots_.size()) return added;
  slots_.assign(4 * slots_.size(), kAbsent);
  shift_ -= 2;
  for (std::uint32_t number = 0; number <= added; ++number) slots_[slotOf(keys_[number])] = number;
  return added;
}

}  // namespace jloupe::tool::jfr_import
