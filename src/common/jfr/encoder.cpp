#include "common/jfr/encoder.h"

#include "common/jfr/utf8.h"

namespace jloupe::jfr {

// Always as UTF-8, also when empty: jfrconv takes symbols in no other encoding.
void Encoder::putOne(std::string_view text) {
  constexpr std::uint8_t kUtf8Encoding = 3;
  const std::string utf8 = toUtf8(text);
  put(kUtf8Encoding, utf8.size(), Encoded{utf8});
}

void Encoder::putOne(Binary binary) {
  constexpr std::uint8_t kLatin1Encoding = 5;
  put(kLatin1Encoding, binary.bytes.size(), Encoded{binary.bytes});
}

// Seven bits in each of the first eight bytes, and all eight in the ninth.
void Encoder::putVarint(std::uint64_t value) {
  for (int written = 0; written < 8 && value >= 0x80; ++written, value >>= 7) {
    bytes_ += static_cast<char>(value | 0x80);
  }
  bytes_ += static_cast<char>(value);
}

// An event's size counts its own bytes, of which one is already there.
void Encoder::endEvent(std::size_t begin) {
  const std::size_t rest = bytes_.size() - begin - 1;
  std::size_t width = 1;
  while ((rest + width) >> 7 * width != 0) ++width;
  if (width == 1) {
    bytes_[begin] = static_cast<char>(rest + 1);
  } else {
    bytes_.replace(begin, 1, Encoder().put(rest + width).bytes());
  }
}

}  // namespace jloupe::jfr
