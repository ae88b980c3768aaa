#include "agent/hotspot/vm_operations.h"

#include <link.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "agent/arch/code_patterns.h"

namespace jloupe::agent {
namespace {

struct Segments {
  std::vector<std::string_view> read_only;  // The code, and the constants behind it.
  std::string_view code;
  std::vector<std::span<const Address>> data;
};

struct LoadedFile {
  Address inside;
  Address bias = 0;
  std::span<const ElfW(Phdr)> headers{};
};

// It allocates nothing under the loader's lock.
LoadedFile fileAround(Address inside) {
  LoadedFile found{inside};
  const auto visit = [](dl_phdr_info* library, std::size_t /*size*/, void* argument) {
    auto& file = *static_cast<LoadedFile*>(argument);
    const std::span headers(library->dlpi_phdr, library->dlpi_phnum);
    const bool is_inside = std::ranges::any_of(headers, [&](const ElfW(Phdr) & header) {
      return header.p_type == PT_LOAD &&
             file.inside - library->dlpi_addr - header.p_vaddr < header.p_filesz;
    });
    if (is_inside) file = {file.inside, library->dlpi_addr, headers};
    return is_inside ? 1 : 0;
  };
  dl_iterate_phdr(visit, &found);
  return found;
}

Segments segmentsOf(const LoadedFile& file) {
  Segments segments;
  for (const ElfW(Phdr) & header : file.headers) {
    if (header.p_type != PT_LOAD || (header.p_flags & PF_R) == 0) continue;
    const Address start = file.bias + header.p_vaddr;
    if ((header.p_flags & PF_W) != 0) {
      segments.data.emplace_back(reinterpret_cast<const Address*>(start / kWord * kWord),
                                 header.p_filesz / kWord);
      continue;
    }
    segments.read_only.emplace_back(reinterpret_cast<const char*>(start), header.p_filesz);
    if ((header.p_flags & PF_X) != 0) segments.code = segments.read_only.back();
  }
  return segments;
}

// Empty if the address is outside the segment.
std::string_view bytesFrom(std::string_view segment, Address address) {
  const Address offset = address - addressOf(segment.data());
  return offset < segment.size() ? segment.substr(offset) : std::string_view();
}

// An operation's type is the index of its name in a table that starts with "Halt".
std::optional<std::int32_t> indexOfName(const Segments& libjvm, std::string_view constants,
                                        Address name) {
  using namespace std::string_view_literals;
  for (const std::span<const Address> words : libjvm.data) {
    const auto entry = std::ranges::find(words, name);
    if (entry == words.end()) continue;
    for (auto first = entry; first != words.begin(); --first) {
      const std::string_view text = bytesFrom(constants, *first);
      if (text.empty()) break;
      if (text.starts_with("Halt\0"sv)) return static_cast<std::int32_t>(entry - first);
    }
  }
  return std::nullopt;
}

std::optional<std::int32_t> typeOfOperation(const Segments& libjvm, std::string_view name) {
  const std::string terminated = std::string(name) + '\0';
  // From the back, so that the pages of the code are left alone.
  for (auto segment = libjvm.read_only.rbegin(); segment != libjvm.read_only.rend(); ++segment) {
    for (std::size_t at = segment->find(terminated); at != std::string_view::npos;
         at = segment->find(terminated, at + 1)) {
      if (const auto type = indexOfName(libjvm, *segment, addressOf(segment->data() + at))) {
        return type;
      }
    }
  }
  return std::nullopt;
}

// The start of VM_Operation's virtual table. HotSpot is built without type information.
struct OperationTable {
  Address offset_to_top;
  Address type_info;
  Address doit;
  Address doit_prologue;
  Address doit_epilogue;
  Address type;
};

}  // namespace

std::optional<Address> findOperationPrologue(Address in_libjvm, std::string_view name) {
  const Segments libjvm = segmentsOf(fileAround(in_libjvm));
  const std::optional<std::int32_t> type = typeOfOperation(libjvm, name);
  if (!type) return std::nullopt;
  const auto codeAt = [&](Address function) { return bytesFrom(libjvm.code, function); };
  std::vector<Address> places;
  for (const std::span<const Address> words : libjvm.data) {
    for (std::size_t at = 0; at + sizeof(OperationTable) / kWord <= words.size(); ++at) {
      const auto& table = *reinterpret_cast<const OperationTable*>(&words[at]);
      if (table.offset_to_top == 0 && table.type_info == 0 && !codeAt(table.doit).empty() &&
          arch::onlyReturns(codeAt(table.doit_prologue), 1) &&
          arch::onlyReturns(codeAt(table.type), *type) &&
          arch::onlyReturns(codeAt(table.doit_epilogue), std::nullopt)) {
        places.push_back(addressOf(&table.doit_prologue));
      }
    }
  }
  return places.size() == 1 ? std::optional(places.front()) : std::nullopt;
}

}  // namespace jloupe::agent
