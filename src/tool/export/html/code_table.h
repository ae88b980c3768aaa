#pragma once

#include <span>
#include <vector>

#include "tool/analysis/query/selection.h"
#include "tool/export/html/stack_table.h"

namespace jloupe::tool::html {

struct MethodLine {
  MethodId method{};
  std::int32_t line = kNoLine;
};

// The instructions of the hottest code, numbered from 1 across all listings.
class CodeTable {
 public:
  // Adds the section "code". The selections are of one profile, and there is at least one.
  CodeTable(std::span<const Selection> selections, StackTable& stacks, Page& page);

  // 0 if the page does not have its instruction.
  [[nodiscard]] std::uint32_t instructionOf(const Sample& sample) const;

  // Where the listed instructions come from.
  [[nodiscard]] const std::vector<MethodLine>& lines() const { return lines_; }

 private:
  class Writer;
  struct SampledInstruction {
    std::uint32_t offset;
    std::uint32_t number;
  };

  const Profile& profile_;
  IdVector<CodeId, std::vector<SampledInstruction>> sampled_;  // By offset.
  std::vector<MethodLine> lines_;
};

}  // namespace jloupe::tool::html
