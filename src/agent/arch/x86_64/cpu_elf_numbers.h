#pragma once

#include <elf.h>

#include "agent/arch/registers.h"

// The x86-64 part of agent/arch/elf_numbers.h.

namespace jloupe::agent::arch {

inline constexpr std::array kByDwarfNumber{
    Register::Rax, Register::Rdx, Register::Rcx, Register::Rbx, Register::Rsi, Register::Rdi,
    Register::Rbp, Register::Rsp, Register::R8,  Register::R9,  Register::R10, Register::R11,
    Register::R12, Register::R13, Register::R14, Register::R15};
constexpr std::uint8_t kDwarfReturnAddress = 16;

constexpr std::array<std::uint32_t, 2> kImportRelocations{R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT};

}  // namespace jloupe::agent::arch
