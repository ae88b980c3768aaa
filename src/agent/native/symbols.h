#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "agent/native/library.h"

namespace jloupe::agent {

struct NativeName {
  std::string name;
  bool demangled = false;
};

// One name for each offset from the library's bias, in the same order: `JavaCalls::call_helper`,
// or `libc.so.6+0x89134` where no symbol covers it. Each call reads the symbol table once and keeps
// nothing, so ask for many offsets at a time. Not signal-safe.
std::vector<NativeName> nameFunctions(const Library& library,
                                      std::span<const std::uint32_t> offsets);

std::string hexOf(const BuildId& id);

// "libjvm.so", "linux-vdso.so.1"
std::string_view libraryFileName(const Library& library);

}  // namespace jloupe::agent
