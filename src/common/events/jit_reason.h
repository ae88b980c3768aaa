#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// Why the JIT compiler left a call or a method as it is. docs/reference/jit.md explains each.

namespace jloupe {

// The frame of every stub that looks a call's target up.
inline constexpr std::string_view kDispatchStubName = "vtable or itable stub";

enum class JitReason : std::uint8_t {
  Unknown,
  Megamorphic,

  // Of a call that was not inlined.
  TooBig,
  AlreadyBig,
  TooDeep,
  Recursive,
  NeverExecuted,
  Rare,
  Forbidden,
  Native,
  Virtual,
  CallerTooBig,
  Other,  // Only the JIT's own words say more.

  // Of a method that was not optimized.
  Huge,
  Bailout,
  Excluded,
  Queued,
  CacheFull,
  JitIsOff,
};

inline constexpr auto kJitReasonNames = std::to_array<std::string_view>({
    "unknown",        "megamorphic",
    "too big",        "already compiled big",
    "too deep",       "recursive",
    "never executed", "rarely executed",
    "forbidden",      "native",
    "virtual",        "caller too big",
    "other",          "huge",
    "bailout",        "excluded",
    "queued",         "code cache full",
    "JIT off",
});

constexpr std::string_view nameOf(JitReason reason) {
  return kJitReasonNames.at(static_cast<std::size_t>(reason));
}

constexpr bool isOfWholeMethod(JitReason reason) {
  return reason >= JitReason::Huge;
}

}  // namespace jloupe
