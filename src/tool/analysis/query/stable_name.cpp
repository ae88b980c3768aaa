#include "tool/analysis/query/stable_name.h"

#include <algorithm>
#include <array>

namespace jloupe::tool {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::string_view kTokenCharacters =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

// What follows the marker is made up, for as long as it has these characters.
struct GeneratedPart {
  std::string_view marker;
  std::string_view characters;
};

constexpr auto kGeneratedParts = std::to_array<GeneratedPart>({
    {"$$Lambda", "$0123456789"},
    {"$Proxy", kDecimalDigits},
    {"jdk.proxy", kDecimalDigits},
    {"GeneratedMethodAccessor", kDecimalDigits},
    {"ConstructorAccessor", kDecimalDigits},
    {"CGLIB$$", kHexDigits},
    {"ByGuice$$", kHexDigits},
    {"$ByteBuddy$", kTokenCharacters},
    {"$auxiliary$", kTokenCharacters},
    {"$MockitoMock$", kTokenCharacters},
    {"$HibernateProxy$", kTokenCharacters},
    {"_$$_jvst", kTokenCharacters},
    {"_$$_javassist_", kDecimalDigits},
});

// A hidden class has its address after its name. Before JDK 15, and in the JDK's recordings, there
// is a hash code, which only a class with a '$' is taken to have: "f.isra.0.cold" is a C function.
std::string_view withoutHiddenSuffix(std::string_view type) {
  constexpr std::size_t kShortestAddress = 8;
  for (std::size_t at = 0; (at = type.find_last_of(".+/")) != std::string_view::npos;) {
    const std::string_view suffix = type.substr(at + 1);
    const bool is_address = suffix.starts_with("0x") && suffix.size() >= 2 + kShortestAddress &&
                            suffix.find_first_not_of(kHexDigits, 2) == std::string_view::npos;
    const bool is_hash = suffix.find_first_not_of(kDecimalDigits) == std::string_view::npos &&
                         (type.find('$') < at || type.find("+0x") < at);
    if (!is_address && !is_hash) break;
    type = type.substr(0, at);
  }
  return type;
}

}  // namespace

std::string stableName(std::string_view name) {
  const std::size_t method = name.rfind('.', name.find('('));
  if (method == std::string_view::npos) return std::string(name);
  std::string type(withoutHiddenSuffix(name.substr(0, method)));
  for (const auto& [marker, characters] : kGeneratedParts) {
    for (std::size_t at = 0; (at = type.find(marker, at)) != std::string::npos;) {
      at += marker.size();
      type.erase(at, std::min(type.find_first_not_of(characters, at), type.size()) - at);
    }
  }
  return type.append(name.substr(method));
}

}  // namespace jloupe::tool
