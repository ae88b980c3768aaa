#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "common/jfr/types.h"

namespace jloupe::jfr {

// Since the recording began.
using Ticks = std::chrono::nanoseconds;

// Bytes that are already in JFR's encoding.
struct Encoded {
  std::string_view bytes;
};

// Any bytes, as a Latin-1 string: an array of bytes would crash `jfr print`.
struct Binary {
  std::string_view bytes;
};

// A growing buffer of JFR values.
class Encoder {
 public:
  // Numbers, enumerators, durations in nanoseconds, strings, std::nullopt for a null string, and
  // Encoded or Binary bytes.
  template <typename... Values>
  Encoder& put(const Values&... values) {
    (putOne(values), ...);
    return *this;
  }

  // An event's fields are put between these calls. common/events/schema/write.h does that.
  [[nodiscard]] std::size_t beginEvent(TypeId type) {
    const std::size_t begin = bytes_.size();
    put(0, type);
    return begin;
  }
  void endEvent(std::size_t begin);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  Encoder& clear() {
    bytes_.clear();
    return *this;
  }

 private:
  template <typename Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void putOne(Number number) {
    // A negative int takes five bytes, not nine.
    using Unsigned = std::conditional_t<sizeof(Number) <= 4, std::uint32_t, std::uint64_t>;
    putVarint(static_cast<Unsigned>(number));
  }
  void putOne(std::chrono::nanoseconds time) { putOne(time.count()); }
  void putOne(Encoded encoded) { bytes_ += encoded.bytes; }
  void putOne(std::nullopt_t /*null*/) { bytes_ += '\0'; }
  void putOne(std::string_view text);
  void putOne(Binary binary);

  void putVarint(std::uint64_t value);

  std::string bytes_;
};

}  // namespace jloupe::jfr
