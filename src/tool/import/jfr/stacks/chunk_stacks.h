#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tool/import/jfr/format/constants.h"
#include "tool/import/jfr/stacks/frame_cache.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::jfr_import {

inline constexpr std::string_view kStackTraceType = "jdk.types.StackTrace";

// All stack traces of a chunk, with their frames named. That needs no profile, and so any thread
// can do it while the chunk's events are read.
class ChunkStacks {
 public:
  enum class Root : std::uint8_t { Whole, Truncated, Unreadable };

  struct Trace {
    std::span<const std::uint32_t> frames;  // Their numbers, leaf first.
    Root root = Root::Whole;
  };

  struct NamedFrame {
    std::uint32_t method = 0;  // Its number.
    std::int32_t line = kNoLine;
    FrameKind kind = FrameKind::Mark;
    bool is_native_code = false;
    bool is_readable = false;
  };

  ChunkStacks(const Chunk& chunk, const Constants& constants, Recorder recorder, Naming naming);

  // By its position in the pool.
  [[nodiscard]] Trace trace(std::size_t position) const;
  [[nodiscard]] const std::vector<NamedFrame>& frames() const { return frames_; }
  [[nodiscard]] std::size_t methodCount() const { return name_ends_.size() - 1; }
  [[nodiscard]] std::string_view nameOf(std::uint32_t method) const;

 private:
  void scanTraces(const Chunk& chunk, const Type& type, const Constants& constants,
                  FrameCache& cache);
  void nameFrames(std::span<const FrameFields> fields, const Type& type, const Constants& constants,
                  Recorder recorder, Naming naming);

  std::vector<std::uint32_t> numbers_;
  std::vector<std::uint32_t> trace_ends_{0};  // In `numbers_`.
  std::vector<Root> roots_;
  std::vector<NamedFrame> frames_;
  std::string names_;
  std::vector<std::size_t> name_ends_{0};
};

}  // namespace jloupe::tool::jfr_import
