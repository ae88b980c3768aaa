#pragma once

#include <cstdint>

// The x86-64 part of agent/arch/guarded_load.h.

namespace jloupe::agent::arch {

template <typename T>
inline T guardedLoad(Address address) {
  std::uint64_t value = 0;
  const auto* bytes = reinterpret_cast<const char(*)[sizeof(T)]>(address);
  if constexpr (sizeof(T) == 1) {
    asm volatile(JLOUPE_GUARDED("movzbl %1, %k0") : "+r"(value) : "m"(*bytes));
  } else if constexpr (sizeof(T) == 2) {
    asm volatile(JLOUPE_GUARDED("movzwl %1, %k0") : "+r"(value) : "m"(*bytes));
  } else if constexpr (sizeof(T) == 4) {
    asm volatile(JLOUPE_GUARDED("movl %1, %k0") : "+r"(value) : "m"(*bytes));
  } else {
    asm volatile(JLOUPE_GUARDED("movq %1, %0") : "+r"(value) : "m"(*bytes));
  }
  return static_cast<T>(value);
}

}  // namespace jloupe::agent::arch
