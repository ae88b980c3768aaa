#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tool/import/jfr/format/cursor.h"
#include "tool/import/jfr/format/metadata.h"

namespace jloupe::tool::jfr_import {

// Numbers the distinct encodings of one chunk's frames. Millions of frames have only thousands of
// them, so most frames are never decoded.
class FrameCache {
 public:
  // Reads an array of frames, and appends their numbers. Throws Malformed.
  void read(Cursor cursor, const Type& frame_type, std::vector<std::uint32_t>& numbers);

  [[nodiscard]] const std::vector<std::string_view>& encodings() const { return encodings_; }

 private:
  // An encoding of up to 16 bytes.
  struct Key {
    std::uint64_t low;
    std::uint64_t high;
  };

  static constexpr std::uint32_t kFree = ~std::uint32_t{0};

  [[nodiscard]] std::size_t slotOf(Key key) const;
  std::uint32_t numberOf(Key key, std::string_view encoding);
  std::uint32_t add(Key key, std::string_view encoding);
  void grow();

  // Every frame of a file is looked up, and cache misses are what that costs. So the slots hold
  // only numbers, and the keys are in the order of first use, which keeps the common ones together.
  std::vector<std::uint32_t> slots_ = std::vector(1024, kFree);
  std::vector<Key> keys_;
  std::vector<std::string_view> encodings_;
};

}  // namespace jloupe::tool::jfr_import
