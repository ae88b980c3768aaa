#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tool/profile/code_log.h"

// The lines that HotSpot prints around and in a listing.

namespace jloupe::tool::assembly {

// "0x00007f3a10: push %rbp ;*synchronization entry"
struct AddressLine {
  std::uint64_t address;
  std::string_view body;
  std::string_view comment;  // After its ';'.
};

std::optional<AddressLine> parseAddressLine(std::string_view line);

// Appends the bytes of "8984 2400 | c0fe ff55", as far as it has such groups. Only a group that
// fills the `room` may be short.
void appendHexGroups(std::string_view body, std::size_t room, std::string& bytes);
bool startsWithHexGroup(std::string_view body);

// "- java.lang.String::hashCode@1 (line 1503)"
struct ScopeLine {
  std::string method;
  std::int32_t line = kNoLine;
  std::int32_t bytecode_index = -1;
};

std::optional<ScopeLine> parseScopeLine(std::string_view comment);

// What a line says of code that follows. All but the name may be unknown.
struct Heading {
  CodeKind kind = CodeKind::Compiled;
  std::string name;
  std::string descriptor{};
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  Compilation compilation{};
  std::optional<Duration> time{};
};

// "Compiled method (c2) 602 70 % 4 App::work @ 5 (31 bytes)"
std::optional<Heading> parseCompiledHeading(std::string_view line);
// "# {method} {0x7f3a10} 'work' '(I)V' in 'App'"
std::optional<Heading> parseMethodComment(std::string_view line);
// A stub or a codelet, as in "iadd  96 iadd  [0x7f3a10, 0x7f3a50]  64 bytes". JDK 11 also prints
// methods so.
std::optional<Heading> parseRangeHeading(std::string_view line);
// <nmethod ...> or <print_nmethod ...>
Heading parseNmethodTag(std::string_view tag);

// "main code [0x7f3a10,0x7f3a50] = 64"
std::optional<std::pair<std::uint64_t, std::uint64_t>> parseSection(std::string_view line);

// Of key='value'. Empty if it is absent.
std::string_view attributeOf(std::string_view tag, std::string_view key);
std::string withoutEntities(std::string_view text);

}  // namespace jloupe::tool::assembly
