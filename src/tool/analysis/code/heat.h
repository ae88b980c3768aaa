#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstddef>

#include "tool/profile/profile.h"

namespace jloupe::tool {

// The samples of one place, with a tally for each of the events that are shown side by side.
class Heat {
 public:
  void add(std::size_t event, const Tally& tally) {
    if (event >= tallies_.size()) tallies_.resize(event + 1);
    tallies_[event] += tally;
  }
  void add(std::size_t event, const Sample& sample) {
    add(event, Tally{sample.records, sample.weight});
  }
  Heat& operator+=(const Heat& other) {
    for (std::size_t i = 0; i < other.tallies_.size(); ++i) add(i, other.tallies_[i]);
    return *this;
  }

  Tally operator[](std::size_t event) const {
    return event < tallies_.size() ? tallies_[event] : Tally{};
  }
  [[nodiscard]] bool empty() const { return tallies_.empty(); }

  // Whether it has that share of some event.
  [[nodiscard]] bool reaches(double share, const Heat& total) const {
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
      if (shareOf(tallies_[i].value, total[i].value) >= share) return true;
    }
    return share <= 0;
  }

  // The first event decides, and later ones break ties.
  [[nodiscard]] bool isHotterThan(const Heat& other) const {
    return std::ranges::lexicographical_compare(other.tallies_, tallies_, {}, &Tally::value,
                                                &Tally::value);
  }

 private:
  absl::InlinedVector<Tally, 1> tallies_;
};

template <typename Row>
void sortByHeat(std::vector<Row>& rows) {
  std::ranges::stable_sort(rows, &Heat::isHotterThan, &Row::heat);
}

}  // namespace jloupe::tool
