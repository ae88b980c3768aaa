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
  std::uint64_t varint() {
    std::uint64_t value = 0;
#pragma GCC unroll 8
    for (int shift = 0; shift < 56; shift += 7) {
      const std::uint64_t next = byte();
      value |= (next & 0x7f) << shift;
      if (next < 0x80) return value;
    }
    return value | std::uint64_t{byte()} << 56;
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
  const char* at_;
  const char* end_;
};

}  // namespace jloupe::tool::jfr_import
