#include "tool/analysis/jit/jit_row.h"

#include <algorithm>

#include "tool/profile/java_types.h"

namespace jloupe::tool {

std::pair<std::string_view, std::string_view> classAndNameOf(std::string_view method) {
  const std::size_t dot = withoutParameters(method).rfind('.');
  if (dot == std::string_view::npos) return {{}, method};
  return {method.substr(0, dot), withoutParameters(method).substr(dot + 1)};
}

bool concerns(const JitRow& row, const Stacks& stacks, std::span<const std::string> globs) {
  const auto matches = [&](MethodId method) { return matchesMethod(globs, stacks[method]); };
  const auto matches_target = [&](const ReceiverShare& receiver) {
    const std::string_view name = classAndNameOf(stacks[row.decision->method]).second;
    return matchesMethod(globs, receiver.type + "." + std::string(name));
  };
  return matches(row.method) || std::ranges::any_of(row.callees, matches) ||
         std::ranges::any_of(row.receivers, matches_target);
}

RunningFrame RunningFrame::of(const Stacks& stacks, Stack stack) {
  std::size_t end = stack.size();
  while (end > 0 && !isFrameOfJava(stacks[stack[end - 1]].kind)) --end;
  std::size_t start = end == 0 ? 0 : end - 1;
  while (start > 0 && stacks[stack[start]].kind == FrameKind::Inlined) --start;
  return {.callers = stack.first(start),
          .frames = stack.subspan(start, end - start),
          .above = stack.subspan(end)};
}

}  // namespace jloupe::tool
