#pragma once

#include <future>
#include <set>
#include <string>
#include <vector>

#include "tool/export/html/numbering.h"
#include "tool/export/html/page.h"

namespace jloupe::tool::html {

// The stacks of a page in the order of their tree, encoded so.
class StackWalk {
 public:
  // `wanted` may have repeats. The work is done on another thread, which reads only the frames'
  // ids, so more stacks may be added meanwhile.
  StackWalk(const Stacks& stacks, const std::vector<StackId>& wanted);

 private:
  friend class StackTable;

  struct Result {
    std::vector<StackId> order;
    Numbering<FrameId> frames;
    std::size_t node_count = 0;
    std::string bytes{};
  };

  std::future<Result> result_;
};

// The stacks of a page, with their frames and methods.
class StackTable {
 public:
  // Adds the section "stacks".
  StackTable(const Stacks& stacks, StackWalk walk, Page& page);

  std::uint32_t numberOf(StackId stack) { return stack_numbers_(stack); }
  // Also for a method that is on no stack.
  std::uint32_t numberOf(MethodId method) { return method_numbers_(method); }

  [[nodiscard]] std::size_t size() const { return stack_numbers_.used().size(); }
  [[nodiscard]] const std::vector<FrameId>& frames() const { return frame_numbers_.used(); }

  // Adds the section "names", once all methods have their numbers.
  // `classes` are the frames that stand for the class of an object or a lock.
  void addNames(const Stacks& stacks, const IdVector<MethodId, std::string_view>& names,
                const std::set<FrameId>& classes, Page& page);

 private:
  Numbering<StackId> stack_numbers_;
  Numbering<FrameId> frame_numbers_{0};
  Numbering<MethodId> method_numbers_;
};

}  // namespace jloupe::tool::html
