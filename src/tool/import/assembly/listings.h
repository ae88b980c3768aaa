#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "tool/import/assembly/lines.h"

namespace jloupe::tool::assembly {

// Gathers the code of a log. Threads print at the same time, so each has a cursor, and an
// instruction belongs to the code whose range holds its address.
class Listings {
 public:
  struct Cursor {
    std::optional<std::size_t> entry;
    std::optional<std::uint32_t> offset;  // Of the last line, which the comments are about.
    std::vector<CodeScope> chain;         // Innermost first.
    // These wait for the next instruction.
    std::optional<Heading> method;
    bool is_at_verified_entry = false;
    bool is_at_stubs = false;
  };

  explicit Listings(Stacks& stacks) : stacks_(stacks) {}

  void open(Cursor& cursor, const Heading& heading);
  void addSection(Cursor& cursor, std::uint64_t begin, std::uint64_t end, bool is_stubs);
  void addInstruction(Cursor& cursor, const AddressLine& line);
  void addComment(Cursor& cursor, std::string_view comment);
  void endComments(Cursor& cursor);
  // Code that the JVM made, whether or not it prints it.
  void announce(const Heading& heading);

  // Whether the cursor's code has a heading, and no instruction yet.
  [[nodiscard]] bool isFresh(const Cursor& cursor) const;
  [[nodiscard]] bool isUnfinished(const Cursor& cursor) const;

  std::vector<CodeLogEntry> finish() &&;

 private:
  struct Progress {
    bool has_range = false;
    bool is_announcement = false;
    std::optional<std::uint32_t> last{};  // The offset of its last line.
  };

  std::size_t add(const Heading& heading);
  bool moveTo(Cursor& cursor, std::uint64_t address);
  [[nodiscard]] bool holds(std::size_t entry, std::uint64_t address) const;
  void applyLabels(Cursor& cursor, std::uint32_t offset);
  void addBytes(std::size_t entry, std::uint32_t offset, std::string_view body);
  void mergeAnnouncements();

  Stacks& stacks_;
  std::vector<CodeLogEntry> entries_;
  std::vector<Progress> progress_;
  std::vector<std::size_t> printed_;  // The entries that are no announcements.
  absl::flat_hash_map<std::string, CodeScope> scope_lines_;
  // The scopes of one entry.
  std::size_t scoped_entry_ = 0;
  absl::flat_hash_map<std::tuple<MethodId, std::int32_t, std::uint32_t>, std::uint32_t> scopes_;
  std::optional<Duration> latest_time_;
};

}  // namespace jloupe::tool::assembly
