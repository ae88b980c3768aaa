#pragma once

#include <cstdint>

#include "agent/store/records.h"

namespace jloupe::agent {

// Why a stack does not reach the root of its thread.
enum class Mark : std::uint8_t {
  Truncated,
  FrozenFrames,
  SystemTime,
  UnknownCode,
  NoUnwindInfo,
  UnreadableStack,
  HalfBuiltFrame,
  InvalidMethod,
  Deoptimizing,
};

constexpr const char* nameOf(Mark mark) {
  switch (mark) {
    case Mark::Truncated: return "[truncated]";
    case Mark::FrozenFrames: return "[frozen frames]";
    case Mark::SystemTime: return "[system time, not sampled]";
    case Mark::UnknownCode: return "[broken: unknown code]";
    case Mark::NoUnwindInfo: return "[broken: no unwind info]";
    case Mark::UnreadableStack: return "[broken: unreadable stack]";
    case Mark::HalfBuiltFrame: return "[broken: half-built frame]";
    case Mark::InvalidMethod: return "[broken: invalid method]";
    case Mark::Deoptimizing: return "[broken: deoptimizing]";
  }
  return "[broken]";
}

// One physical frame in one word. Equal words mean the same thing within a generation.
class Frame {
 public:
  enum class Kind : std::uint8_t {
    Interpreted,  // record() is a MethodRecord.
    Compiled,     // record() is a CompiledLocation.
    Stub,         // record() is a StubRecord.
    Native,
    NativeGap,  // Native frames that could not be walked. The Java frames below them are whole.
    Kernel,
    Mark,
  };

  Frame() = default;
  explicit constexpr Frame(std::uint64_t word) : word_(word) {}

  static constexpr Frame interpreted(RecordId method, std::int32_t bytecode_index) {
    return {Kind::Interpreted, static_cast<std::uint32_t>(bytecode_index + 1),
            static_cast<std::uint32_t>(method)};
  }
  static constexpr Frame compiled(RecordId location) {
    return {Kind::Compiled, 0, static_cast<std::uint32_t>(location)};
  }
  static constexpr Frame stub(RecordId stub) {
    return {Kind::Stub, 0, static_cast<std::uint32_t>(stub)};
  }
  static constexpr Frame native(std::uint16_t library, std::uint32_t function_offset) {
    return {Kind::Native, library, function_offset};
  }
  static constexpr Frame nativeGap() { return {Kind::NativeGap, 0, 0}; }
  // The top byte of a kernel address is all ones.
  static constexpr Frame kernel(Address pc) {
    return {Kind::Kernel, static_cast<std::uint32_t>(pc >> 32), static_cast<std::uint32_t>(pc)};
  }
  static constexpr Frame marking(Mark mark) {
    return {Kind::Mark, 0, static_cast<std::uint32_t>(mark)};
  }

  [[nodiscard]] constexpr std::uint64_t word() const { return word_; }
  [[nodiscard]] constexpr Kind kind() const { return static_cast<Kind>(word_ >> 56); }
  [[nodiscard]] constexpr RecordId record() const { return static_cast<RecordId>(low()); }
  [[nodiscard]] constexpr std::int32_t bytecodeIndex() const {
    return static_cast<std::int32_t>(middle()) - 1;
  }
  [[nodiscard]] constexpr std::uint16_t library() const {
    return static_cast<std::uint16_t>(middle());
  }
  [[nodiscard]] constexpr std::uint32_t functionOffset() const { return low(); }
  [[nodiscard]] constexpr Address kernelPc() const { return word_ | Address{0xff} << 56; }
  [[nodiscard]] constexpr Mark mark() const { return static_cast<Mark>(low()); }

  constexpr bool operator==(const Frame&) const = default;

 private:
  // A value from a misread frame must not spill into the kind, which says what the record is.
  static constexpr std::uint64_t kMiddleBits = 0xffffff;

  constexpr Frame(Kind kind, std::uint32_t middle, std::uint32_t low)
      : word_(static_cast<std::uint64_t>(kind) << 56 | (middle & kMiddleBits) << 32 | low) {}
  [[nodiscard]] constexpr std::uint32_t low() const { return static_cast<std::uint32_t>(word_); }
  [[nodiscard]] constexpr std::uint32_t middle() const { return word_ >> 32 & kMiddleBits; }

  std::uint64_t word_;
};

}  // namespace jloupe::agent
