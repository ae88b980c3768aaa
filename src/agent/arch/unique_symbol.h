#pragma once

// Defines a zeroed 8-byte symbol that the dynamic loader makes one for all libraries of a process,
// even those loaded with RTLD_LOCAL. Only assembly can ask for that with every compiler.
// clang-format off
#define JLOUPE_DEFINE_UNIQUE_WORD(name)                \
  asm(".pushsection .bss." #name ", \"aw\", @nobits\n" \
      ".globl " #name "\n"                             \
      ".type " #name ", @gnu_unique_object\n"          \
      ".size " #name ", 8\n"                           \
      ".balign 8\n"                                    \
      #name ": .zero 8\n"                              \
      ".popsection")
// clang-format on
