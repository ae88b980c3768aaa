#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "agent/arch/registers.h"
#include "agent/native/library.h"

namespace jloupe::agent {

// How to get from a native frame at one pc to its caller. The CFA is the caller's stack pointer.
struct UnwindRule {
  enum class Kind : std::uint8_t {
    None,         // The pc has no unwind information, or none that fits the other kinds.
    Offset,       // CFA = register + cfa_offset
    Realigned,    // CFA = *(register + cfa_offset). The saved slots are relative to fp.
    SignalFrame,  // The trampoline that a signal handler returns to.
    ThreadRoot,   // There is no caller.
  };

  static constexpr std::int16_t kSameValue = std::numeric_limits<std::int16_t>::max();
  static constexpr std::int16_t kLostValue = std::numeric_limits<std::int16_t>::min();

  Kind kind = Kind::None;
  arch::Register cfa_register{};
  // Where the return address is: bytes from the CFA, or kSameValue while it is in the link
  // register.
  std::int16_t return_address = 0;
  std::int32_t cfa_offset = 0;
  // Where the caller's arch::kPreservedRegisters are: bytes from the CFA, kSameValue or kLostValue.
  std::array<std::int16_t, arch::kPreservedRegisters.size()> saved{};
  // The function's start minus the bias. The pc's own offset if it has no unwind information.
  std::uint32_t function_offset = 0;

  bool operator==(const UnwindRule&) const = default;
};

// For a return address, pass the address before it. Signal-safe.
UnwindRule findUnwindRule(const Library& library, Address pc);

}  // namespace jloupe::agent
