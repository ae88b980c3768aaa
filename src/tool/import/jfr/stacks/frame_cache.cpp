#include "tool/import/jfr/stacks/frame_cache.h"

#include <array>
#include <bit>
#include <cstring>

#include "tool/import/jfr/format/record.h"

namespace jloupe::tool::jfr_import {
namespace {

constexpr std::size_t kWordSize = sizeof(std::uint64_t);

// A bit for each of the eight bytes that ends a varint.
std::uint64_t lastBytesOf(std::uint64_t word) {
  return (~word & 0x8080808080808080) * 0x0002040810204081 >> 56;
}

}  // namespace

FrameCache::FrameCache(const Type& frame_type, bool keeps_lines)
    : type_(frame_type),
      keeps_lines_(keeps_lines),
      method_field_(type_.indexOf("method")),
      line_field_(type_.indexOf("lineNumber")),
      type_field_(type_.indexOf("type")),
      has_usual_fields_(type_.only_varints && type_.fields.size() == 4 && method_field_ == 0 &&
                        line_field_ == 1 && type_field_ == 3) {}

std::uint32_t FrameCache::decode(Cursor& cursor) {
  const Record record(type_, cursor);
  const FrameFields frame{
      .method = record.number(method_field_),
      .line = keeps_lines_ ? static_cast<std::int32_t>(record.number(line_field_)) : 0,
      .type = record.number(type_field_)};
  const auto [entry, is_new] =
      numbers_.try_emplace({frame.method, frame.line, frame.type}, frames_.size());
  if (is_new) frames_.push_back(frame);
  return entry->second;
}

// Stops at a frame whose method, line and type do not fit in a word. Returns how many it read.
template <bool KeepsLines>
std::size_t FrameCache::readShortFrames(Cursor& cursor, std::uint32_t* numbers, std::size_t count) {
  const std::string_view bytes = cursor.rest();
  std::size_t offset = 0;
  std::size_t done = 0;
  for (; done < count && offset + 2 * kWordSize <= bytes.size(); ++done) {
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), &bytes[offset], sizeof words);
    // The bits above the sixteenth make a frame that does not end here too long.
    const std::uint64_t from_method = lastBytesOf(words[0]) | lastBytesOf(words[1]) << 8 | 0xf0000;
    const std::uint64_t from_line = from_method & (from_method - 1);
    const std::uint64_t from_index = from_line & (from_line - 1);
    const int line_end = std::countr_zero(from_line);
    const int index_end = std::countr_zero(from_index);
    const int kept_end = KeepsLines ? line_end : std::countr_zero(from_method);
    // No varint has a ninth byte, whose high bit is no flag, and the type has one byte.
    if (kept_end > 6 || line_end > 8 || index_end - line_end > 8 || index_end > 14) break;
    const auto type = static_cast<std::uint8_t>(bytes[offset + index_end + 1]);
    if (type >= 0x80) break;

    const std::uint64_t kept = words[0] & ~(~std::uint64_t{0xff} << 8 * kept_end);
    const auto [encoding, is_new] = encodings_.add(kept << 8 | type);
    if (is_new) [[unlikely]] {
      Cursor frame(bytes.substr(offset));
      numbers_of_encodings_.push_back(decode(frame));
    }
    numbers[done] = numbers_of_encodings_[encoding];
    offset += index_end + 2;
  }
  cursor.bytes(offset);
  return done;
}

void FrameCache::read(Cursor cursor, std::vector<std::uint32_t>& numbers) {
  std::size_t next = numbers.size();
  numbers.resize(next + cursor.count());
  while (next < numbers.size()) {
    if (has_usual_fields_) {
      const std::size_t left = numbers.size() - next;
      next += keeps_lines_ ? readShortFrames<true>(cursor, &numbers[next], left)
                           : readShortFrames<false>(cursor, &numbers[next], left);
    }
    if (next < numbers.size()) numbers[next++] = decode(cursor);
  }
}

}  // namespace jloupe::tool::jfr_import
