#pragma once

#include <cstdint>

#include "agent/arch/peek.h"

namespace jloupe::agent {

// HotSpot's variable-length numbers, in debug info and line tables. A byte below a limit is a
// number's last, and each further byte counts 64 times as much. From JDK 20 on, every byte is one
// higher, so that none is zero.
class CompressedStream {
 public:
  CompressedStream(Address position, bool avoids_zero_bytes)
      : position_(position), bias_(avoids_zero_bytes ? 1 : 0) {}

  std::uint8_t byte() { return peek<std::uint8_t>(position_++); }

  std::uint32_t number() {
    constexpr std::uint32_t kFirstContinuingByte = 192;
    constexpr int kMaxBytes = 5;
    std::uint32_t sum = 0;
    for (int index = 0; index < kMaxBytes; ++index) {
      const std::uint32_t next = byte();
      sum += (next - bias_) << (6 * index);
      if (next < kFirstContinuingByte) break;
    }
    return sum;
  }

  std::int32_t signedNumber() {
    const std::uint32_t folded = number();
    return static_cast<std::int32_t>((folded >> 1) ^ (0 - (folded & 1)));
  }

 private:
  Address position_;
  std::uint32_t bias_;
};

}  // namespace jloupe::agent
