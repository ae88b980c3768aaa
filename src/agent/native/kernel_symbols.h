#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "agent/arch/address.h"

namespace jloupe::agent {

// The kernel's functions. Listing them takes the kernel a tenth of a second, so that is done once,
// when the first is asked for.
class KernelSymbols {
 public:
  explicit KernelSymbols(const char* list = "/proc/kallsyms") : list_(list) {}

  // "(kernel)" where the kernel keeps its addresses secret.
  std::string_view nameAt(Address pc);

 private:
  struct Symbol {
    Address start;
    std::uint32_t name;  // Where it starts in `names_`.
  };

  void load();

  const char* list_;
  bool is_loaded_ = false;
  std::vector<Symbol> symbols_;  // By address.
  std::string names_;
};

}  // namespace jloupe::agent
