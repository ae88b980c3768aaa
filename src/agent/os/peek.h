#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "agent/os/address.h"

// Reads that survive a bad address. Signal-safe. Unreadable memory reads as zero, which no caller
// accepts as a pointer, a size or a name.

namespace jloupe::agent {

// One row per load that may fault, as offsets from the row's own fields. The linker gathers them.
struct GuardedLoad {
  std::int32_t load;
  std::int32_t resume;
};

namespace peek_detail {

// False until installFaultGuard(). Reads then go through the kernel, at a system call each.
extern std::atomic<bool> guard_installed;
std::uint64_t throughKernel(Address address, std::size_t size);
bool copyThroughKernel(Address from, void* to, std::size_t size);  // False unless it got all.

#define JLOUPE_GUARDED_LOAD(instruction)                     \
  asm volatile("1: " instruction                             \
               "\n2:\n"                                      \
               ".pushsection jloupe_guarded_loads,\"aR?\"\n" \
               ".balign 4\n.long 1b - .\n.long 2b - .\n"     \
               ".popsection"                                 \
               : "+r"(value)                                 \
               : "m"(*reinterpret_cast<const char(*)[sizeof(T)]>(address)))

template <typename T>
[[gnu::always_inline]] inline T guardedLoad(Address address) {
  std::uint64_t value = 0;
  if constexpr (sizeof(T) == 1) {
    JLOUPE_GUARDED_LOAD("movzbl %1, %k0");
  } else if constexpr (sizeof(T) == 2) {
    JLOUPE_GUARDED_LOAD("movzwl %1, %k0");
  } else if constexpr (sizeof(T) == 4) {
    JLOUPE_GUARDED_LOAD("movl %1, %k0");
  } else {
    JLOUPE_GUARDED_LOAD("movq %1, %0");
  }
  return static_cast<T>(value);
}

#undef JLOUPE_GUARDED_LOAD

}  // namespace peek_detail

template <typename T = Address>
  requires std::is_integral_v<T>
[[gnu::always_inline]] inline T peek(Address address) {
  if (address < kPage) return 0;
  if (!peek_detail::guard_installed.load(std::memory_order_relaxed)) [[unlikely]] {
    return static_cast<T>(peek_detail::throughKernel(address, sizeof(T)));
  }
  return peek_detail::guardedLoad<T>(address);
}

void peekBytes(Address from, void* to, std::size_t size);

// Whether the `size` bytes at `address` equal `expected`.
bool peekEquals(Address address, const void* expected, std::size_t size);

// Copies a C string, cut to fit and always terminated. Returns its length.
std::size_t peekString(Address from, char* to, std::size_t capacity);

}  // namespace jloupe::agent
