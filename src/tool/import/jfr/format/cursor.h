#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

namespace jloupe::tool::jfr_import {

// Bytes that are not what the format or the metadata promised. Whoever can go on catches it.
struct Malformed : std::exception {};

enum class StringEncoding : std::uint8_t { Null, Empty, Pooled, Utf8, Chars, Latin1 };

// Reads JFR's primitive values, and never past its end.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  [[nodiscard]] const char* position() const { return at_; }
  [[nodiscard]] std::size_t remaining() const { return static_cast<std::size_t>(end_ - at_); }
  [[nodiscard]] std::string_view rest() const { return {at_, remaining()}; }

  std::uint8_t byte() {
    if (at_ == end_) throw Malformed();
    return static_cast<std::uint8_t>(*at_++);
  }

  // Seven bits a byte, low bits first. A ninth byte holds eight.
  [[gnu::always_inline]] std::uint64_t varint() {
    const std::uint64_t first = byte();
    if (first < 0x80) return first;
    const std::uint64_t second = byte();
    const std::uint64_t low = (first & 0x7f) | (second & 0x7f) << 7;
    return second < 0x80 ? low : longVarint(low);
  }

  // How many things follow. Each takes at least a byte, which bounds what a bad count can cost.
  std::size_t count() {
    const std::uint64_t value = varint();
    if (value > remaining()) throw Malformed();
    return value;
  }

  std::string_view bytes(std::size_t size) {
    if (size > remaining()) throw Malformed();
    at_ += size;
    return {at_ - size, size};
  }

  std::uint64_t bigEndian(std::size_t size);
  void skipVarints(std::size_t number);
  void skipString();

  static constexpr std::size_t kLongestString = 4096;

  // As valid UTF-8, cut at `longest`. A null string is empty. A pooled one is malformed.
  std::string string(std::size_t longest = kLongestString);

 private:
  std::uint64_t longVarint(std::uint64_t first_two);

  const char* at_;
  const char* end_;
};

}  // namespace jloupe::tool::jfr_import
