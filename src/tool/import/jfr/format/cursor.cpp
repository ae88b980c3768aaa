#include "tool/import/jfr/format/cursor.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "tool/profile/text.h"

namespace jloupe::tool::jfr_import {

std::uint64_t Cursor::bigEndian(std::size_t size) {
  std::uint64_t value = 0;
  for (const char next : bytes(size)) value = value << 8 | static_cast<std::uint8_t>(next);
  return value;
}

// Stack frames are most of a file, so this counts the last bytes of varints a word at a time.
void Cursor::skipVarints(std::size_t number) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  std::uint64_t word = 0;
  while (number >= sizeof word && remaining() >= sizeof word) {
    std::memcpy(&word, at_, sizeof word);
    const std::uint64_t last_bytes = ~word >> 7 & kEachByte;
    if (last_bytes == 0) {
      varint();
      --number;
    } else {
      at_ += sizeof word - static_cast<std::size_t>(std::countl_zero(last_bytes)) / 8;
      number -= last_bytes * kEachByte >> 56;
    }
  }
  for (; number > 0; --number) varint();
}

void Cursor::skipString() {
  switch (StringEncoding{byte()}) {
    case StringEncoding::Null:
    case StringEncoding::Empty: return;
    case StringEncoding::Pooled: varint(); return;
    case StringEncoding::Utf8:
    case StringEncoding::Latin1: bytes(count()); return;
    case StringEncoding::Chars: skipVarints(count()); return;
  }
  throw Malformed();
}

std::string Cursor::string(std::size_t longest) {
  const StringEncoding encoding{byte()};
  if (encoding == StringEncoding::Null || encoding == StringEncoding::Empty) return {};
  const std::size_t length = count();
  const std::size_t kept = std::min(length, longest);
  std::string text;
  if (encoding == StringEncoding::Utf8) {
    text = bytes(length).substr(0, kept);
  } else if (encoding == StringEncoding::Latin1) {
    for (const char c : bytes(length).substr(0, kept)) {
      appendCodePoint(text, static_cast<std::uint8_t>(c));
    }
  } else if (encoding == StringEncoding::Chars) {
    for (std::size_t i = 0; i < kept; ++i) appendCodePoint(text, varint() & 0xffff);
    skipVarints(length - kept);
  } else {
    throw Malformed();
  }
  if (kept < length) text += "...";
  return toUtf8(text);
}

}  // namespace jloupe::tool::jfr_import
