#include "agent/native/library_table.h"

#include <link.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <new>

#include "agent/arch/peek.h"
#include "agent/native/loaded_elf.h"

namespace jloupe::agent {
namespace {

// Ends a walk that a concurrent dlclose has led into a circle.
constexpr int kMaxLinks = 1 << 15;

[[gnu::always_inline]] inline Address biasIn(Address link) {
  return peek(link + offsetof(link_map, l_addr));
}

[[gnu::always_inline]] inline Address nameIn(Address link) {
  return peek(link + offsetof(link_map, l_name));
}

[[gnu::always_inline]] inline Address dynamicIn(Address link) {
  return peek(link + offsetof(link_map, l_ld));
}

// The link map does not say where a library ends, and reading every library's headers would touch
// a page of each. But libraries do not overlap, so only the nearest can hold the pc: the one with
// the nearest bias below it or, if linked for a fixed address, the nearest dynamic section above.
std::array<Address, 2> nearestLinks(Address link, Address pc) {
  std::array<Address, 2> nearest{};
  Address below = ~Address{0};
  Address above = ~Address{0};
  for (int i = 0; i < kMaxLinks && link != 0; ++i) {
    if (const Address distance = pc - biasIn(link); distance < below) {
      below = distance;
      nearest[0] = link;
    }
    if (const Address distance = dynamicIn(link) - pc; distance < above) {
      above = distance;
      nearest[1] = link;
    }
    link = peek(link + offsetof(link_map, l_next));
  }
  return nearest;
}

// This is most of the cost of a hit, so it compares whole words, the last one overlapping.
[[gnu::always_inline]] inline bool hasPath(const Library& library, Address name) {
  const char* path = library.path.data();
  const std::size_t size = library.path.size() + 1;
  if (size < kWord) return peekEquals(name, path, size);
  for (std::size_t at = 0;; at = std::min(at + kWord, size - kWord)) {
    Address word = 0;
    std::memcpy(&word, path + at, kWord);
    if (peek(name + at) != word) return false;
    if (at == size - kWord) return true;
  }
}

}  // namespace

const Library* LibraryTable::find(Address pc) {
  std::atomic<LibraryId>& hint = last_found_[pc / kSmallestPage % last_found_.size()];
  const auto index = static_cast<std::size_t>(hint.load(std::memory_order_acquire));
  const Entry* entry = &entries_.as<Entry>()[index];
  if (isCurrent(*entry, pc)) return &entry->library;

  entry = search(pc);
  if (entry == nullptr) entry = discover(pc);
  if (entry == nullptr) return nullptr;
  hint.store(entry->library.id, std::memory_order_release);
  return &entry->library;
}

const Library& LibraryTable::at(LibraryId id) const {
  return entries_.as<Entry>()[static_cast<std::size_t>(id)].library;
}

// After dlclose both the loader's record and the address range are soon reused, so the record must
// still name this path here, and the memory must still hold this file.
bool LibraryTable::isCurrent(const Entry& entry, Address pc) {
  const Library& library = entry.library;
  if (!library.code.contains(pc)) return false;
  const Address link = entry.link.load(std::memory_order_relaxed);
  return link == 0 ||
         (biasIn(link) == library.bias && hasPath(library, nameIn(link)) && isLoaded(library));
}

LibraryTable::Entry* LibraryTable::search(Address pc) {
  Entry* entry = newest_.load(std::memory_order_acquire);
  while (entry != nullptr && !isCurrent(*entry, pc)) entry = entry->older;
  return entry;
}

LibraryTable::Entry* LibraryTable::discover(Address pc) {
  Library library;
  for (const Address link : nearestLinks(first_link_, pc)) {
    if (link == first_link_) continue;  // The executable is in the table from the start.
    if (describeLinked(link, library) && library.code.contains(pc)) {
      Entry* entry = add(library, link, nameIn(link));
      return entry != nullptr && isCurrent(*entry, pc) ? entry : nullptr;
    }
  }
  return nullptr;
}

LibraryTable::Entry* LibraryTable::findSame(const Library& library, Address name) {
  for (Entry* entry = newest_.load(std::memory_order_acquire); entry != nullptr;
       entry = entry->older) {
    if (entry->library.bias == library.bias && entry->library.fingerprint == library.fingerprint &&
        hasPath(entry->library, name)) {
      return entry;
    }
  }
  return nullptr;
}

LibraryTable::Entry* LibraryTable::makeEntry(const Library& library, Address link, Address name) {
  std::size_t length = 0;
  while (length < PATH_MAX && peek<char>(name + length) != '\0') ++length;
  const std::size_t index = entries_used_.fetch_add(1, std::memory_order_relaxed);
  const std::size_t path_at = path_bytes_used_.fetch_add(length + 1, std::memory_order_relaxed);
  if (index >= entries_.as<Entry>().size() || path_at + length >= paths_.size()) return nullptr;

  char* path = &paths_.as<char>()[path_at];
  peekBytes(name, path, length);
  auto* entry = new (&entries_.as<Entry>()[index]) Entry{library, link, nullptr};
  entry->library.id = static_cast<LibraryId>(index);
  entry->library.path = {path, length};
  return entry;
}

// A library that comes back to the same address keeps its entry, so reloading fills nothing. Of two
// threads that add the same library at once, one wins and the other's entry is never seen.
LibraryTable::Entry* LibraryTable::add(const Library& library, Address link, Address name) {
  Entry* made = nullptr;
  while (true) {
    Entry* newest = newest_.load(std::memory_order_acquire);
    if (Entry* same = findSame(library, name); same != nullptr) {
      same->link.store(link, std::memory_order_relaxed);
      return same;
    }
    if (made == nullptr) made = makeEntry(library, link, name);
    if (made == nullptr) return nullptr;
    made->older = newest;
    if (newest_.compare_exchange_strong(newest, made, std::memory_order_acq_rel)) return made;
  }
}

}  // namespace jloupe::agent
