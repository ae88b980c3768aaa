#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tool/profile/code_log.h"

namespace jloupe::tool {

// Which code of one log was at an address at a time. It refers to the log.
class CodeIndex {
 public:
  struct Answer {
    const CodeLogEntry* entry = nullptr;
    bool is_ambiguous = false;  // Then there is no entry.
    // The answer is the same for these times.
    Duration from = Duration::min();
    Duration to = Duration::max();
  };

  explicit CodeIndex(const CodeLog& log);

  // `time` counts from the JVM's start.
  [[nodiscard]] Answer find(std::uint64_t address, std::optional<Duration> time) const;

 private:
  [[nodiscard]] std::vector<const CodeLogEntry*> holdersOf(std::uint64_t address) const;

  bool is_perf_map_;
  // By the bit width of the size, then by address. So a large piece does not slow all searches.
  std::vector<std::vector<const CodeLogEntry*>> by_size_;
};

}  // namespace jloupe::tool
