#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Names come from the profiled program, so they may hold anything.

namespace jloupe::tool {

void appendCodePoint(std::string& text, char32_t code_point);

// Valid UTF-8 from UTF-8 or the JVM's modified UTF-8. Every other byte becomes U+FFFD.
std::string toUtf8(std::string_view bytes);

// One line that a terminal shows and does not obey: control characters become \x1b or \u202e.
std::string printable(std::string_view bytes);

// Cuts the middle out of valid UTF-8 that is longer than `characters`.
std::string shortened(std::string_view text, std::size_t characters);

// Cuts its end off.
std::string clipped(std::string_view text, std::size_t characters);

std::size_t countCharacters(std::string_view text);

std::string shellQuoted(std::string_view word);

}  // namespace jloupe::tool
