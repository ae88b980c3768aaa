#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jloupe::tool {

// From one row of a listing to another. A row before the first or after the last is off its edge.
struct RowJump {
  std::ptrdiff_t from;
  std::ptrdiff_t to;
};

// The margin in which jumps are drawn. All its texts are equally wide.
class JumpArrows {
 public:
  // Jumps to one row share a lane. If lanes run out, the longest jumps are not drawn.
  JumpArrows(std::span<const RowJump> jumps, std::size_t rows, bool is_unicode);

  [[nodiscard]] std::string at(std::size_t row) const;
  // For a line between that row and the one before.
  [[nodiscard]] std::string before(std::size_t row) const;

 private:
  enum Stroke : unsigned { kUp = 1, kDown = 2, kLeft = 4, kRight = 8 };
  static constexpr std::size_t kMostLanes = 8;

  struct Row {
    std::array<unsigned, kMostLanes> strokes{};  // The lane next to the text is first.
    bool is_source = false;
    bool is_target = false;
  };

  void draw(std::span<const std::ptrdiff_t> ends, std::ptrdiff_t target);
  [[nodiscard]] std::string_view glyph(unsigned strokes) const;

  std::vector<Row> rows_;
  std::size_t lanes_ = 0;
  bool is_unicode_;
};

}  // namespace jloupe::tool
