#pragma once

#include <cstdint>

namespace jloupe::agent {

// An address that may be bad. It is a number until `peek` reads through it.
using Address = std::uintptr_t;

constexpr Address kWord = sizeof(Address);
// Every page size is a multiple of it. For the real size, see arch::pageSize().
constexpr Address kSmallestPage = 4096;

struct AddressRange {
  Address begin = 0;
  Address end = 0;

  [[nodiscard]] constexpr bool contains(Address address) const {
    return address - begin < end - begin;
  }
};

inline Address addressOf(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

}  // namespace jloupe::agent
