#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tool/import/xctrace/xml.h"
#include "tool/profile/stacks.h"

namespace jloupe::tool::xctrace {

// Builds stacks from the children of a backtrace, which come leaf first. The numbers that it
// returns are the values of those elements.
class Backtraces {
 public:
  struct Finished {
    StackId stack;
    std::uint64_t address;
  };

  explicit Backtraces(Stacks& stacks) : stacks_(stacks) {}

  std::uint64_t defineBinary(Attributes attributes);

  void beginFrame(Attributes attributes);
  void setBinary(std::uint64_t binary) { kind_ = static_cast<FrameKind>(binary); }
  std::uint64_t endFrame();

  // Xcode 12 has lists of addresses, and names only the leaf, in the summary.
  void begin(std::string_view summary);
  void addFrame(std::uint64_t frame);
  void addAddresses(std::span<const std::uint64_t> addresses);
  std::uint64_t end();

  [[nodiscard]] const Finished& operator[](std::uint64_t backtrace) const {
    return finished_[backtrace];
  }

 private:
  struct Placed {
    FrameId frame;
    std::uint64_t address;
  };

  Placed place(std::string_view name, std::uint64_t address, FrameKind kind);

  Stacks& stacks_;
  bool is_arm_ = false;
  std::vector<Placed> frames_;
  std::vector<Finished> finished_;

  std::string name_;
  std::uint64_t address_ = 0;
  FrameKind kind_ = FrameKind::Unknown;

  std::string leaf_name_;
  bool has_exact_leaf_ = false;
  std::vector<Placed> open_;
  std::vector<FrameId> stack_;
};

}  // namespace jloupe::tool::xctrace
