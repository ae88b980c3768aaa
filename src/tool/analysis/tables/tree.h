#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>
#include <string>

#include "tool/analysis/query/selection.h"

// Trees are never built. Their nodes are visited parents first and the largest child first.

namespace jloupe::tool {

struct TreeNode {
  MethodId method{};
  std::size_t depth = 0;
  std::uint64_t total = 0;
  std::uint64_t self = 0;  // Of the paths that end here.
  std::uint64_t calls =
      0;  // Of exact calls: those of the method that the tree starts from or leads to.
  bool is_folded = false;
  bool is_first = true;  // Among the siblings that are visited.
  bool is_last = true;
};

struct TreeLimits {
  std::uint64_t smallest_total = 0;
  std::size_t most_children = SIZE_MAX;
};

using VisitNode = absl::FunctionRef<void(const TreeNode&)>;

// From the roots of the stacks to their callees. A visit returns whether the limits hid a node.
bool visitCallTree(const Selection& selection, TreeLimits limits, VisitNode visit);

// From each method that matches a glob to its callers. Without globs, from each sampled method.
bool visitCallerTree(const Selection& selection, std::span<const std::string> method_globs,
                     TreeLimits limits, VisitNode visit);

}  // namespace jloupe::tool
