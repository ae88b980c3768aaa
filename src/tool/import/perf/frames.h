#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "tool/import/perf/lines.h"
#include "tool/profile/stacks.h"

namespace jloupe::tool::perf {

// Turns the frame lines of `perf script` into frames. Most lines come again and again.
class FrameNamer {
 public:
  struct Named {
    std::uint64_t address = 0;
    std::span<const FrameId> frames;  // Innermost first. Empty if the line is no frame.
  };

  explicit FrameNamer(Stacks& stacks) : stacks_(stacks) {}

  // Valid until the next call.
  Named name(std::string_view line);

  // Of the perf maps that the lines named, if there was just one. Else 0.
  [[nodiscard]] std::uint64_t onlyPid() const { return has_several_maps_ ? 0 : map_pid_; }

 private:
  struct Known {
    std::uint64_t address;
    std::size_t first;
    std::size_t count;
  };

  void addFrames(const FrameLine& line);
  void addGenerated(const FrameLine& line);
  void add(std::string_view name, FrameKind kind, std::uint64_t address = 0);

  Stacks& stacks_;
  absl::flat_hash_map<std::string, Known> known_;
  std::vector<FrameId> frames_;
  std::uint64_t map_pid_ = 0;
  bool has_several_maps_ = false;
};

}  // namespace jloupe::tool::perf
