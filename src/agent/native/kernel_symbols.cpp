#include "agent/native/kernel_symbols.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

namespace jloupe::agent {

std::string_view KernelSymbols::nameAt(Address pc) {
  if (!std::exchange(is_loaded_, true)) load();
  const auto above = std::ranges::upper_bound(symbols_, pc, {}, &Symbol::start);
  return above == symbols_.begin() ? "(kernel)" : names_.c_str() + std::prev(above)->name;
}

// A line is "ffffffff81000000 T name", and a module's has a tab and the module after that.
void KernelSymbols::load() {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(list_, "re"), std::fclose);
  std::array<char, 1024> buffer{};
  while (file && std::fgets(buffer.data(), buffer.size(), file.get()) != nullptr) {
    const std::string_view line = buffer.data();
    Address start = 0;
    const char* rest = std::from_chars(line.begin(), line.end(), start, 16).ptr;
    if (start == 0 || line.end() - rest < 4 || std::strchr("tTwW", rest[1]) == nullptr) continue;
    symbols_.push_back({start, static_cast<std::uint32_t>(names_.size())});
    names_.append(rest + 3, std::strcspn(rest + 3, "\t\n")) += '\0';
  }
  std::ranges::stable_sort(symbols_, {}, &Symbol::start);
}

}  // namespace jloupe::agent
