#pragma once

#include <cstdint>
#include <vector>

#include "tool/profile/ids.h"

namespace jloupe::tool::html {

// Numbers ids in the order of their first use, so that a page holds only what it refers to.
template <typename Id>
class Numbering {
 public:
  explicit Numbering(std::size_t id_count) : numbers_(id_count, kUnused) {}

  std::uint32_t operator()(Id id) {
    if (numbers_[id] == kUnused) {
      numbers_[id] = static_cast<std::uint32_t>(used_.size());
      used_.push_back(id);
    }
    return numbers_[id];
  }

  [[nodiscard]] const std::vector<Id>& used() const { return used_; }

 private:
  static constexpr std::uint32_t kUnused = UINT32_MAX;

  IdVector<Id, std::uint32_t> numbers_;
  std::vector<Id> used_;
};

}  // namespace jloupe::tool::html
