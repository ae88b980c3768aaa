#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "agent/native/library.h"

namespace jloupe::agent {

// How to get from a native frame at one pc to its caller. The CFA is the caller's stack pointer,
// and the return address is the word below it.
struct UnwindRule {
  enum class Kind : std::uint8_t {
    None,         // The pc has no unwind information, or none that fits the other kinds.
    Offset,       // CFA = register + cfa_offset
    Realigned,    // CFA = *(register + cfa_offset). The saved slots are relative to rbp.
    SignalFrame,  // The trampoline that a signal handler returns to.
    ThreadRoot,   // There is no caller.
  };

  // DWARF's numbers: rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, then r8 to r15.
  static constexpr std::uint8_t kRbp = 6;
  static constexpr std::uint8_t kRsp = 7;
  static constexpr std::array<std::uint8_t, 6> kSavedRegisters{3, kRbp, 12, 13, 14, 15};

  static constexpr std::int16_t kSameValue = std::numeric_limits<std::int16_t>::max();
  static constexpr std::int16_t kLostValue = std::numeric_limits<std::int16_t>::min();

  Kind kind = Kind::None;
  std::uint8_t cfa_register = 0;  // Below 16.
  std::int32_t cfa_offset = 0;
  // Where the caller's rbx, rbp and r12 to r15 are: bytes from the CFA, kSameValue or kLostValue.
  std::array<std::int16_t, 6> saved{};
  // The function's start minus the bias. The pc's own offset if it has no unwind information.
  std::uint32_t function_offset = 0;

  bool operator==(const UnwindRule&) const = default;
};

// For a return address, pass the address before it. Signal-safe.
UnwindRule findUnwindRule(const Library& library, Address pc);

}  // namespace jloupe::agent
