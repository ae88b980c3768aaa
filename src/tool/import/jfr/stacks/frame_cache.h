#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <tuple>
#include <vector>

#include "tool/import/jfr/format/cursor.h"
#include "tool/import/jfr/format/key_index.h"
#include "tool/import/jfr/format/metadata.h"

namespace jloupe::tool::jfr_import {

// What the profile needs of a jdk.types.StackFrame.
struct FrameFields {
  std::uint64_t method = 0;  // A key, as the type is.
  std::int32_t line = 0;
  std::uint64_t type = 0;
};

// Numbers the distinct frames of one chunk. Millions of frames have only thousands of encodings,
// so most frames are never decoded.
class FrameCache {
 public:
  FrameCache(const Type& frame_type, bool keeps_lines);

  // Reads an array of frames, and appends their numbers. Throws Malformed.
  void read(Cursor cursor, std::vector<std::uint32_t>& numbers);

  [[nodiscard]] const std::vector<FrameFields>& frames() const { return frames_; }

 private:
  template <bool KeepsLines>
  std::size_t readShortFrames(Cursor& cursor, std::uint32_t* numbers, std::size_t count);
  std::uint32_t decode(Cursor& cursor);

  const Type& type_;
  bool keeps_lines_;
  std::size_t method_field_;
  std::size_t line_field_;
  std::size_t type_field_;
  bool has_usual_fields_;  // Method, line, bytecode index and type, as in every known recorder.

  KeyIndex encodings_;
  std::vector<std::uint32_t> numbers_of_encodings_;
  absl::flat_hash_map<std::tuple<std::uint64_t, std::int32_t, std::uint64_t>, std::uint32_t>
      numbers_;
  std::vector<FrameFields> frames_;
};

}  // namespace jloupe::tool::jfr_import
