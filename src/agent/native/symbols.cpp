#include "agent/native/symbols.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "agent/native/elf_file.h"
#include "agent/native/function_name.h"
#include "agent/native/symbol_table.h"

namespace jloupe::agent {
namespace {

constexpr const char* kDebugFolder = "/usr/lib/debug";

std::string hex(std::uint32_t value) {
  std::array<char, 8> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr};
}

// The places where gdb looks.
std::vector<std::string> debugFilePaths(const Library& library, const ElfFile& file) {
  std::vector<std::string> paths;
  if (library.build_id.size != 0) {
    paths.push_back(kDebugFolder +
                    ("/.build-id/" + hexOf(library.build_id).insert(2, "/") + ".debug"));
  }
  if (const std::string link = file.debugLink(); !link.empty()) {
    const std::string folder(library.path.substr(0, library.path.rfind('/') + 1));
    paths.push_back(folder + link);
    paths.push_back(folder + ".debug/" + link);
    paths.push_back(kDebugFolder + folder + link);
  }
  return paths;
}

// Without a build id the link has a checksum, but that is of the whole file, often hundreds of MB.
// A debug file keeps the addresses and sizes of the sections, which tell builds apart.
bool isDebugFileOf(const ElfFile& debug, const Library& library, const ElfFile& file) {
  if (library.build_id.size != 0) return debug.buildId() == library.build_id;
  return std::ranges::all_of(std::array{".text", ".eh_frame"}, [&](const char* name) {
    const Elf64_Shdr* ours = file.section(name);
    const Elf64_Shdr* theirs = debug.section(name);
    return ours != nullptr && theirs != nullptr && ours->sh_addr == theirs->sh_addr &&
           ours->sh_size == theirs->sh_size;
  });
}

std::vector<std::string> searchFullestTable(const Library& library, const ElfFile& file,
                                            std::span<const std::uint32_t> offsets) {
  if (const auto table = symbolTableIn(file, SHT_SYMTAB)) return findSymbols(*table, offsets);
  for (const std::string& path : debugFilePaths(library, file)) {
    const ElfFile debug(path);
    if (!isDebugFileOf(debug, library, file)) continue;
    if (const auto table = symbolTableIn(debug, SHT_SYMTAB)) return findSymbols(*table, offsets);
  }
  if (const auto table = symbolTableIn(file, SHT_DYNSYM)) return findSymbols(*table, offsets);
  return findSymbols(dynamicSymbolsInMemory(library), offsets);
}

bool isInPlt(const ElfFile& file, std::uint32_t offset) {
  return std::ranges::any_of(file.sections(), [&](const Elf64_Shdr& section) {
    return offset - section.sh_addr < section.sh_size && file.nameOf(section).starts_with(".plt");
  });
}

}  // namespace

std::vector<NativeName> nameFunctions(const Library& library,
                                      std::span<const std::uint32_t> offsets) {
  if (offsets.empty()) return {};
  std::vector<std::uint32_t> sorted(offsets.begin(), offsets.end());
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());

  const ElfFile file(library);
  const std::vector<std::string> symbols = searchFullestTable(library, file, sorted);

  std::vector<NativeName> names;
  names.reserve(offsets.size());
  for (const std::uint32_t offset : offsets) {
    const std::string& symbol = symbols[std::ranges::lower_bound(sorted, offset) - sorted.begin()];
    if (symbol.empty()) {
      const std::string place = isInPlt(file, offset) ? "@plt" : "+0x" + hex(offset);
      names.push_back({std::string(libraryFileName(library)) + place, false});
    } else {
      names.push_back(functionNameOf(symbol));
    }
  }
  return names;
}

std::string hexOf(const BuildId& id) {
  std::string digits;
  for (const std::uint8_t byte : std::span(id.bytes).first(id.size)) {
    digits += hex(byte >> 4U) + hex(byte & 15U);
  }
  return digits;
}

std::string_view libraryFileName(const Library& library) {
  return library.path.substr(library.path.rfind('/') + 1);
}

}  // namespace jloupe::agent
