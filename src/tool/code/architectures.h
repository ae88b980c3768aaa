#pragma once

#include "tool/code/disassembler.h"

// What disassembler.h chooses from.

namespace jloupe::tool {

std::vector<MachineInstruction> splitX86(std::string_view bytes, std::uint64_t address,
                                         std::span<const std::uint32_t> restarts);
Spelling spellX86(std::string_view bytes, std::uint64_t address, Syntax syntax);

std::vector<MachineInstruction> splitAArch64(std::string_view bytes, std::uint64_t address);
Spelling spellAArch64(std::string_view bytes, std::uint64_t address);

Spelling spellAsData(std::string_view bytes);

}  // namespace jloupe::tool
