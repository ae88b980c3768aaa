#include "agent/arch/peek.h"

#include <array>
#include <cstring>

namespace jloupe::agent {

std::atomic<bool> peek_detail::guard_installed{false};

namespace {

// Without the guard, one system call for all the bytes saves one for each word.
bool copiesAtOnce(Address from, void* to, std::size_t size) {
  return !peek_detail::guard_installed.load(std::memory_order_relaxed) && size > kWord &&
         peek_detail::copyThroughKernel(from, to, size);
}

}  // namespace

void peekBytes(Address from, void* to, std::size_t size) {
  if (copiesAtOnce(from, to, size)) return;
  auto* out = static_cast<std::uint8_t*>(to);
  std::size_t done = 0;
  for (; done + kWord <= size; done += kWord) {
    const Address word = peek(from + done);
    std::memcpy(out + done, &word, kWord);
  }
  for (; done < size; ++done) out[done] = peek<std::uint8_t>(from + done);
}

bool peekEquals(Address address, const void* expected, std::size_t size) {
  std::array<std::uint8_t, 128> copy;
  if (size <= copy.size() && copiesAtOnce(address, copy.data(), size)) {
    return std::memcmp(copy.data(), expected, size) == 0;
  }
  const auto* bytes = static_cast<const std::uint8_t*>(expected);
  std::size_t done = 0;
  for (; done + kWord <= size; done += kWord) {
    Address word = 0;
    std::memcpy(&word, bytes + done, kWord);
    if (peek(address + done) != word) return false;
  }
  for (; done < size; ++done) {
    if (peek<std::uint8_t>(address + done) != bytes[done]) return false;
  }
  return true;
}

std::size_t peekString(Address from, char* to, std::size_t capacity) {
  std::size_t length = 0;
  for (; length + 1 < capacity; ++length) {
    to[length] = peek<char>(from + length);
    if (to[length] == '\0') return length;
  }
  to[length] = '\0';
  return length;
}

}  // namespace jloupe::agent
