#pragma once

// The numbers that the CPU's ABI gives to things in a library:
//   kByDwarfNumber       each Register, at the index of its number in DWARF
//   kDwarfReturnAddress  the number of the return address's column
//   kImportRelocations   the types of relocation that put an imported function's address in a slot

#include <cpu_elf_numbers.h>
