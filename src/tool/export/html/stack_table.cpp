#include "tool/export/html/stack_table.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "tool/analysis/ownership/known_code.h"

namespace jloupe::tool::html {
namespace {

std::size_t sharedFrames(Stack a, Stack b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

// A stack, with its next few frames as numbers that sort as they do. 0 stands for its end.
struct SortedStack {
  std::pair<std::uint64_t, std::uint64_t> next;
  Stack frames;
  StackId id;
};

constexpr std::size_t kFramesOfKey = 4;

std::uint64_t twoFramesAt(Stack stack, std::size_t depth) {
  const auto at = [&](std::size_t i) {
    return i < stack.size() ? static_cast<std::uint64_t>(stack[i]) + 1 : 0;
  };
  return at(depth) << 32 | at(depth + 1);
}

// In this order, stacks are a walk of their tree: each adds some frames to a part of the last.
// Comparing whole stacks would read their common frames again and again, so this is a quicksort
// that goes on to the next frames only among those whose keys are equal.
void sortAsTree(std::span<SortedStack> order) {
  struct Part {
    std::span<SortedStack> stacks;
    std::size_t depth;
    bool has_keys;
  };
  std::minstd_rand random;
  for (std::vector<Part> parts{{order, 0, false}}; !parts.empty();) {
    const auto [part, depth, has_keys] = parts.back();
    parts.pop_back();
    if (part.size() < 2) continue;
    for (std::size_t i = 0; !has_keys && i < part.size(); ++i) {
      const Stack stack = part[i].frames;
      part[i].next = {twoFramesAt(stack, depth), twoFramesAt(stack, depth + 2)};
    }
    const auto pivot = part[random() % part.size()].next;
    const auto equal =
        std::partition(part.begin(), part.end(), [&](auto& each) { return each.next < pivot; });
    const auto greater =
        std::partition(equal, part.end(), [&](auto& each) { return each.next == pivot; });
    parts.push_back({{greater, part.end()}, depth, true});
    parts.push_back({{part.begin(), equal}, depth, true});
    if (pivot.first != 0) parts.push_back({{equal, greater}, depth + kFramesOfKey, false});
  }
}

}  // namespace

StackWalk::StackWalk(const Stacks& stacks, const std::vector<StackId>& wanted) {
  IdVector<StackId, bool> is_wanted(stacks.size());
  for (const StackId stack : wanted) is_wanted[stack] = true;
  std::vector<SortedStack> all;
  all.reserve(std::min(wanted.size(), stacks.size()));
  for (std::uint32_t id = 0; id < stacks.size(); ++id) {
    if (is_wanted[StackId{id}]) all.push_back({{}, stacks[StackId{id}], StackId{id}});
  }
  result_ = std::async([all = std::move(all), frame_count = stacks.frames().size()]() mutable {
    sortAsTree(all);
    Result walk{.order = {}, .frames = Numbering<FrameId>(frame_count)};
    walk.order.reserve(all.size());
    Stack last;
    for (std::size_t i = 0; i < all.size(); ++i) {
      constexpr std::size_t kStacksAhead = 8;
      const Stack ahead = all[std::min(i + kStacksAhead, all.size() - 1)].frames;
      for (const FrameId* frame : {&ahead.front(), &ahead[ahead.size() / 2], &ahead.back()}) {
        __builtin_prefetch(frame);
      }
      const Stack stack = all[i].frames;
      const std::size_t shared = sharedFrames(stack, last);
      appendVarint(walk.bytes, last.size() - shared);
      appendVarint(walk.bytes, stack.size() - shared);
      for (const FrameId frame : stack.subspan(shared))
        appendVarint(walk.bytes, walk.frames(frame));
      walk.node_count += stack.size() - shared;
      walk.order.push_back(all[i].id);
      last = stack;
    }
    return walk;
  });
}

StackTable::StackTable(const Stacks& stacks, StackWalk walk, Page& page)
    : stack_numbers_(stacks.size()), method_numbers_(stacks.methods().size()) {
  StackWalk::Result result = walk.result_.get();
  for (const StackId id : result.order) stack_numbers_(id);
  frame_numbers_ = std::move(result.frames);

  std::string bytes;
  appendVarint(bytes, frames().size());
  for (const FrameId id : frames()) {
    const Frame& frame = stacks[id];
    appendVarint(bytes, method_numbers_(frame.method));
    appendVarint(bytes, frame.line < 0 ? 0 : static_cast<std::uint64_t>(frame.line) + 1);
    appendVarint(bytes, static_cast<std::uint64_t>(frame.kind));
  }
  appendVarint(bytes, size());
  appendVarint(bytes, result.node_count);
  page.addBytes("stacks", bytes + result.bytes);
}

void StackTable::addNames(const Stacks& stacks, const IdVector<MethodId, std::string_view>& names,
                          const std::set<FrameId>& classes, Page& page) {
  auto methods = nlohmann::json::array();
  for (const MethodId method : method_numbers_.used()) methods.push_back(names[method]);
  auto kinds = nlohmann::json::array();
  for (std::uint8_t kind = 0; kind < kFrameKindCount; ++kind) {
    kinds.push_back(kindName(FrameKind{kind}));
  }

  // A method that is on no stack comes from the debug info of compiled Java code.
  std::vector<std::optional<std::string_view>> package_names;
  for (const MethodId method : method_numbers_.used())
    package_names.emplace_back(packageOfMethod(stacks[method]));
  for (const FrameId frame : frames()) {
    if (!isJavaFrame(stacks, frame)) package_names[numberOf(stacks[frame].method)].reset();
  }
  std::vector<std::uint32_t> class_numbers;
  for (const FrameId frame : frames()) {
    if (!classes.contains(frame)) continue;
    class_numbers.push_back(numberOf(stacks[frame].method));
    package_names[class_numbers.back()] = packageOfClass(stacks.nameOf(frame));
  }
  TextNumbering packages;
  std::vector<std::int32_t> package_numbers;
  package_numbers.reserve(package_names.size());
  for (const auto& name : package_names) package_numbers.push_back(name ? packages(*name) : -1);

  page.addJson("names", {{"methods", std::move(methods)},
                         {"kinds", std::move(kinds)},
                         {"packages", packages.used()},
                         {"packageOf", package_numbers},
                         {"classes", class_numbers}});
}

}  // namespace jloupe::tool::html
