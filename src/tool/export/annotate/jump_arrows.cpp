#include "tool/export/annotate/jump_arrows.h"

#include <algorithm>
#include <map>

namespace jloupe::tool {

JumpArrows::JumpArrows(std::span<const RowJump> jumps, std::size_t rows, bool is_unicode)
    : rows_(rows), is_unicode_(is_unicode) {
  using Arrow =
      std::pair<std::ptrdiff_t, std::vector<std::ptrdiff_t>>;  // Its target, all its ends.
  std::map<Arrow::first_type, Arrow::second_type> by_target;
  for (const RowJump& jump : jumps) by_target[jump.to].push_back(jump.from);
  std::vector<Arrow> arrows(by_target.begin(), by_target.end());
  for (auto& [target, ends] : arrows) {
    ends.push_back(target);
    std::ranges::sort(ends);
  }
  std::ranges::stable_sort(
      arrows, {}, [](const Arrow& arrow) { return arrow.second.back() - arrow.second.front(); });
  for (const auto& [target, ends] : arrows) draw(ends, target);
}

void JumpArrows::draw(std::span<const std::ptrdiff_t> ends, std::ptrdiff_t target) {
  const std::ptrdiff_t first = std::max<std::ptrdiff_t>(ends.front(), 0);
  const std::ptrdiff_t last = std::min(ends.back(), std::ssize(rows_) - 1);
  const auto isTaken = [&](std::size_t lane) {
    return std::any_of(rows_.begin() + first, rows_.begin() + last + 1, [&](const Row& row) {
      return (row.strokes.at(lane) & ~(kLeft | kRight)) != 0;
    });
  };
  std::size_t lane = 0;
  while (lane < kMostLanes && isTaken(lane)) ++lane;
  if (lane == kMostLanes) return;
  lanes_ = std::max(lanes_, lane + 1);

  for (std::ptrdiff_t i = first; i <= last; ++i) {
    Row& row = rows_[static_cast<std::size_t>(i)];
    if (i > ends.front()) row.strokes.at(lane) |= kUp;
    if (i < ends.back()) row.strokes.at(lane) |= kDown;
    if (!std::ranges::binary_search(ends, i)) continue;
    row.strokes.at(lane) |= kRight;
    for (std::size_t inner = 0; inner < lane; ++inner) row.strokes.at(inner) |= kLeft | kRight;
    (i == target ? row.is_target : row.is_source) = true;
  }
}

std::string JumpArrows::at(std::size_t row) const {
  if (lanes_ == 0) return "";
  std::string text;
  for (std::size_t lane = lanes_; lane-- > 0;) text += glyph(rows_[row].strokes.at(lane));
  if (rows_[row].is_target) return text + (is_unicode_ ? "▸ " : "> ");
  return text.append(glyph(rows_[row].is_source ? kRight : 0U)) + " ";
}

std::string JumpArrows::before(std::size_t row) const {
  if (lanes_ == 0) return "";
  std::string text;
  for (std::size_t lane = lanes_; lane-- > 0;) text += glyph(rows_[row].strokes.at(lane) & kUp);
  return text + "  ";
}

std::string_view JumpArrows::glyph(unsigned strokes) const {
  // By the bits of Stroke. A line that only crosses a lane passes behind it, so it is no junction.
  constexpr std::array<std::string_view, 16> kUnicode = {" ", "│", "│", "│", "─", "╯", "╮", "┤",
                                                         "─", "╰", "╭", "├", "─", "┴", "┬", "│"};
  constexpr std::string_view kAscii = " |||-/\\+-\\/+-++|";
  return is_unicode_ ? kUnicode.at(strokes) : kAscii.substr(strokes, 1);
}

}  // namespace jloupe::tool
