#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tool/import/input.h"

namespace jloupe::tool {

// The lines of a text, without their ends and without a byte order mark. What a cut gzip file has
// of its last line is left out. Throws Failure for a line of over 16 MB.
class LineReader {
 public:
  explicit LineReader(Input& input);

  // Valid until the next call.
  std::optional<std::string_view> next();

  [[nodiscard]] std::uint64_t number() const { return number_; }  // Of the last line, from 1.
  [[nodiscard]] bool lacksLineEnd() const { return lacks_last_end_ && lines_.empty(); }

 private:
  void fill();

  Input& input_;
  std::string_view lines_;
  std::uint64_t number_ = 0;
  bool lacks_last_end_ = false;
};

}  // namespace jloupe::tool
