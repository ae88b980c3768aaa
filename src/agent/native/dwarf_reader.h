#pragma once

#include <cstdint>

#include "agent/arch/peek.h"

namespace jloupe::agent {

// Reads DWARF's encodings from memory that may be gone. Signal-safe.
class DwarfReader {
 public:
  explicit DwarfReader(Address position) : position_(position) {}

  [[nodiscard]] Address position() const { return position_; }
  void moveTo(Address position) { position_ = position; }

  template <typename T>
  T fixed() {
    position_ += sizeof(T);
    return peek<T>(position_ - sizeof(T));
  }

  std::uint8_t byte() { return fixed<std::uint8_t>(); }
  std::uint64_t unsignedLeb() { return leb(false); }
  std::int64_t signedLeb() { return static_cast<std::int64_t>(leb(true)); }

  // A number in the format that the low half of a DW_EH_PE encoding names. 0 in any other format.
  std::uint64_t number(std::uint8_t encoding) {
    switch (encoding & 0x0f) {
      case 0x01: return unsignedLeb();
      case 0x02: return fixed<std::uint16_t>();
      case 0x03: return fixed<std::uint32_t>();
      case 0x09: return signedLeb();
      case 0x0a: return fixed<std::int16_t>();
      case 0x0b: return fixed<std::int32_t>();
      case 0x00:
      case 0x04:
      case 0x0c: return fixed<std::uint64_t>();
      default: return 0;
    }
  }

  // An absolute or pc-relative address. 0 in any other encoding.
  Address address(std::uint8_t encoding) {
    const Address field = position_;
    const Address value = number(encoding);
    switch (encoding & 0xf0) {
      case 0x00: return value;
      case 0x10: return field + value;
      default: return 0;
    }
  }

 private:
  std::uint64_t leb(bool is_signed) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64;) {
      const std::uint64_t part = byte();
      value |= (part & 0x7f) << shift;
      shift += 7;
      if ((part & 0x80) != 0) continue;
      if (is_signed && (part & 0x40) != 0 && shift < 64) value |= ~std::uint64_t{0} << shift;
      break;
    }
    return value;
  }

  Address position_;
};

}  // namespace jloupe::agent
