#pragma once

#include <cstddef>
#include <vector>

#include "tool/export/annotate/annotate_output.h"

namespace jloupe::tool {

inline constexpr std::size_t kUsualTop = 20;

// The first `top` rows, or all for 0, and those that matter for an event other than the first.
template <typename Row>
std::vector<const Row*> topRows(const std::vector<Row>& rows, std::size_t top,
                                const Annotation& annotation) {
  constexpr double kNotableShare = 0.05;
  std::vector<const Row*> chosen;
  for (const Row& row : rows) {
    bool is_chosen = top == 0 || chosen.size() < top;
    for (std::size_t i = 1; i < annotation.events().size() && !is_chosen; ++i) {
      is_chosen = shareOf(row.heat[i].value, annotation.total()[i].value) >= kNotableShare;
    }
    if (is_chosen) chosen.push_back(&row);
  }
  return chosen;
}

inline std::size_t topOf(const Annotation& annotation, const AnnotateLayout& layout) {
  return layout.top.value_or(annotation.isOfMethods() ? 0 : kUsualTop);
}

}  // namespace jloupe::tool
