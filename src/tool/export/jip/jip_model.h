#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tool/analysis/query/selection.h"

// Exact calls in the shape that JIP gives them.

namespace jloupe::tool::jip {

struct Name {
  std::string package;
  std::string type;
  std::string method;  // With its parameters, if they are wanted.

  [[nodiscard]] std::string fullType() const {
    return package.empty() ? type : package + "." + type;
  }
  [[nodiscard]] std::string full() const { return fullType() + ":" + method; }
};

struct Node {
  FrameId frame{};
  std::size_t depth = 0;  // Each node of depth 0 starts an "interaction".
  std::uint64_t calls = 0;
  std::uint64_t total = 0;
  std::uint64_t net = 0;
};

struct ThreadTree {
  std::uint64_t id = 0;
  std::uint64_t total = 0;
  std::vector<Node> nodes;  // Each is followed by its callees.
};

struct ClassCount {
  std::string name;
  std::uint64_t objects;
};

// `any` gives the profile and the filter. Throws Failure.
std::vector<ThreadTree> treesOf(const Selection& any);
std::vector<ClassCount> allocationsOf(const Selection& any);  // The largest first.
Name nameOf(const Profile& profile, FrameId frame, bool with_parameters);

// The end of the recording in local time, by a pattern of strftime.
std::string dateOf(const Profile& profile, const char* pattern);

}  // namespace jloupe::tool::jip
