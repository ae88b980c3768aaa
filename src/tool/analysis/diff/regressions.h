#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tool/analysis/diff/diff.h"

namespace jloupe::tool {

// Which of a diff's methods and lines matter to the user.
struct DiffFocus {
  std::vector<std::string> methods;  // Globs. Empty for all methods and the whole program.
  double min_share = 0.01;           // Of its side's whole, on at least one side.

  [[nodiscard]] bool covers(const Diff& diff, MethodId method) const;
  [[nodiscard]] bool isLargeEnough(const Diff& diff, const Change& change) const;
};

struct Regression {
  enum class Of : std::uint8_t { Whole, Self, Total };

  Of of;
  std::optional<MethodId> method;
  Change change;
};

// The significant increases by more than `threshold` of their own base value. Lines are left out,
// since an edit moves them.
std::vector<Regression> findRegressions(const Diff& diff, const DiffFocus& focus, double threshold);

}  // namespace jloupe::tool
