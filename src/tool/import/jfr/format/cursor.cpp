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

std::uint64_t Cursor::longVarint(std::uint64_t first_two) {
  std::uint64_t value = first_two;
#pragma GCC unroll 6
  for (int shift = 14; shift < 56; shift += 7) {
    const std::uint64_t next = byte();
    value |= (next & 0x7f) << shift;
    if (next < 0x80) return value;
  }
  return value | std::uint64_t{byte()} << 56;
}

// Stack frames are most of a file, so this counts the last bytes of varints a word at a time. It
// steps by whole words, so that no read waits for the one before.
void Cursor::skipVarints(std::size_t number) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  constexpr std::size_t kWordSize = sizeof(std::uint64_t);
  while (number > 0) {
    const char* at = at_;
    std::size_t begun = 0;  // The bytes before `at` of a varint that has not ended.
    for (; static_cast<std::size_t>(end_ - at) >= kWordSize; at += kWordSize) {
      std::uint64_t word = 0;
      std::memcpy(&word, at, kWordSize);
      const std::uint64_t last_bytes = ~word >> 7 & kEachByte;
      const std::size_t ended = last_bytes * kEachByte >> 56;
      // The high bit of a ninth byte is no flag.
      const bool may_have_ninth = last_bytes << 8 * begun == 0;
      if (may_have_ninth) break;
      if (ended >= number) {
        // Each byte of the product counts the varints that have ended by then.
        const std::uint64_t done = (last_bytes * kEachByte + (0x80 - number) * kEachByte) >> 7;
        at_ = at + std::countr_zero(done & kEachByte) / 8 + 1;
        return;
      }
      number -= ended;
      begun = static_cast<std::size_t>(std::countl_zero(last_bytes)) / 8;
    }
    at_ = at - begun;
    varint();
    --number;
  }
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
  if (encoding == StringEncoding::Utf8 && kept == length) return toUtf8(bytes(length));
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
