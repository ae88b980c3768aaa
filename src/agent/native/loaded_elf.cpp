#include "agent/native/loaded_elf.h"

#include <elf.h>
#include <link.h>

#include <algorithm>

#include "agent/arch/machine.h"
#include "agent/arch/peek.h"

namespace jloupe::agent {
namespace {

constexpr std::size_t kMaxSegments = 256;
constexpr std::size_t kMaxDynamicEntries = 4096;
constexpr int kMaxNotes = 32;

class Segment {
 public:
  Segment(Address table, std::size_t index) : at_(table + index * sizeof(Elf64_Phdr)) {}

  [[nodiscard]] Elf64_Word type() const {
    return peek<Elf64_Word>(at_ + offsetof(Elf64_Phdr, p_type));
  }
  [[nodiscard]] bool isExecutable() const {
    return (peek<Elf64_Word>(at_ + offsetof(Elf64_Phdr, p_flags)) & PF_X) != 0;
  }
  [[nodiscard]] Address alignment() const { return peek(at_ + offsetof(Elf64_Phdr, p_align)); }
  [[nodiscard]] AddressRange range(Address bias) const {
    const Address begin = bias + peek(at_ + offsetof(Elf64_Phdr, p_vaddr));
    return {begin, begin + peek(at_ + offsetof(Elf64_Phdr, p_memsz))};
  }

 private:
  Address at_;
};

bool isElfHeader(Address header) {
  return peekEquals(header, ELFMAG, SELFMAG);
}

std::size_t segmentCount(Address header) {
  if (!isElfHeader(header)) return 0;
  return std::min<std::size_t>(peek<Elf64_Half>(header + offsetof(Elf64_Ehdr, e_phnum)),
                               kMaxSegments);
}

Address segmentTable(Address header) {
  return header + peek(header + offsetof(Elf64_Ehdr, e_phoff));
}

Witness witnessAt(Address address) {
  return {address, peek(address)};
}

void readBuildId(const Segment& segment, Library& library) {
  const AddressRange notes = segment.range(library.bias);
  const Address padding = segment.alignment() == 8 ? 7 : 3;
  Address note = notes.begin;
  for (int i = 0; i < kMaxNotes && notes.contains(note); ++i) {
    const Address name = note + sizeof(Elf64_Nhdr);
    const Address name_size = peek<Elf64_Word>(note + offsetof(Elf64_Nhdr, n_namesz));
    const Address content = (name + name_size + padding) & ~padding;
    const Address size = peek<Elf64_Word>(note + offsetof(Elf64_Nhdr, n_descsz));
    if (peek<Elf64_Word>(note + offsetof(Elf64_Nhdr, n_type)) == NT_GNU_BUILD_ID &&
        peekEquals(name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) && size >= kWord &&
        size <= library.build_id.bytes.size()) {
      library.build_id.size = static_cast<std::uint8_t>(size);
      peekBytes(content, library.build_id.bytes.data(), size);
      library.fingerprint[0] = witnessAt(content);
      library.fingerprint[1] = witnessAt(content + size - kWord);
      return;
    }
    note = (content + size + padding) & ~padding;
  }
}

// Without a build id: words that the loader never writes and that move with most changes.
void sampleFingerprint(Address header, Library& library) {
  library.fingerprint[0] = witnessAt(header + offsetof(Elf64_Ehdr, e_shoff));
  if (library.code.end - library.code.begin >= 2 * kWord) {
    library.fingerprint[1] =
        witnessAt(library.code.begin + (library.code.end - library.code.begin) / 2);
  }
  if (const Address hash = dynamicAddress(library.bias, library.dynamic, DT_GNU_HASH); hash != 0) {
    library.fingerprint[2] = witnessAt(hash + 16);  // The Bloom filter of the exported names.
  }
  if (library.eh_frame_hdr != 0) {
    const Address function_count = peek<std::uint32_t>(library.eh_frame_hdr + 8);
    library.fingerprint[3] = witnessAt(library.eh_frame_hdr + 4);
    library.fingerprint[4] = witnessAt(library.eh_frame_hdr + 4 + function_count * 8);
  }
}

Address distance(Address a, Address b) {
  return std::min(a - b, b - a);
}

bool describeSegments(Address header, Address table, Address bias, Library& library) {
  library = {};
  library.bias = bias;
  const std::size_t count = segmentCount(header);
  for (std::size_t i = 0; i < count; ++i) {
    const Segment segment(table, i);
    const AddressRange range = segment.range(bias);
    switch (segment.type()) {
      case PT_LOAD:
        if (!segment.isExecutable()) break;
        if (library.code.end == 0) library.code.begin = range.begin;
        library.code.end = range.end;
        break;
      case PT_DYNAMIC: library.dynamic = range.begin; break;
      case PT_GNU_EH_FRAME: library.eh_frame_hdr = range.begin; break;
      case PT_NOTE: readBuildId(segment, library); break;
      default: break;
    }
  }
  if (library.code.begin >= library.code.end) return false;
  if (library.build_id.size == 0) sampleFingerprint(header, library);
  return true;
}

// A guess, which the segments confirm.
Address locateHeader(Address bias, Address dynamic) {
  if (isElfHeader(bias)) return bias;
  // It was linked for a fixed address. Linkers put these tables right after the headers.
  Address first = ~Address{0};
  for (const std::int64_t tag : {DT_HASH, DT_GNU_HASH, DT_SYMTAB}) {
    const Address table = dynamicAddress(bias, dynamic, tag);
    if (table != 0) first = std::min(first, table);
  }
  return first & ~(arch::pageSize() - 1);
}

}  // namespace

bool describeLibrary(Address header, Address bias, Library& library) {
  return describeSegments(header, segmentTable(header), bias, library);
}

bool describeLinked(Address link, Library& library) {
  constexpr Address kPrivatePartOfLink = 1024;
  const Address bias = peek(link + offsetof(link_map, l_addr));
  const Address dynamic = peek(link + offsetof(link_map, l_ld));
  const Address header = locateHeader(bias, dynamic);
  const auto is_described_by = [&](Address table) {
    return describeSegments(header, table, bias, library) && library.dynamic == dynamic;
  };
  if (is_described_by(segmentTable(header))) return true;

  // patchelf moves the table to where its offset in the file is not its offset in memory. The
  // loader keeps its address, then the entry point, then the number of segments.
  const std::size_t count = segmentCount(header);
  for (Address at = link + sizeof(link_map); count != 0 && at < link + kPrivatePartOfLink;
       at += kWord) {
    if (peek<Elf64_Half>(at + 2 * kWord) == count && is_described_by(peek(at))) return true;
  }
  return false;
}

Address biasOf(Address header) {
  const std::size_t count = segmentCount(header);
  for (std::size_t i = 0; i < count; ++i) {
    const Segment segment(segmentTable(header), i);
    if (segment.type() == PT_LOAD)
      return header - (segment.range(0).begin & ~(arch::pageSize() - 1));
  }
  return 0;
}

std::uint64_t dynamicValue(Address dynamic, std::int64_t tag) {
  for (std::size_t i = 0; i < kMaxDynamicEntries; ++i) {
    const Address entry = dynamic + i * sizeof(Elf64_Dyn);
    const auto found = peek<std::int64_t>(entry);
    if (found == DT_NULL) break;
    if (found == tag) return peek(entry + offsetof(Elf64_Dyn, d_un));
  }
  return 0;
}

Address dynamicAddress(Address bias, Address dynamic, std::int64_t tag) {
  const Address value = dynamicValue(dynamic, tag);
  if (value == 0) return 0;
  // The loader adds the bias to some entries, and only where the section is writable.
  return distance(value, dynamic) < distance(value + bias, dynamic) ? value : value + bias;
}

}  // namespace jloupe::agent
