#pragma once

#include <span>
#include <string>

#include "tool/analysis/tables/call_tables.h"

namespace jloupe::tool {

// The columns of a table of calls that the recording can fill. Each text ends in a gap.
class CallColumns {
 public:
  explicit CallColumns(const Selection& selection);

  [[nodiscard]] std::string heading() const;
  [[nodiscard]] std::string cells(const CallRow& row) const;
  // Explains a mark that one of the rows has. Else empty.
  [[nodiscard]] std::string note(std::span<const CallRow> rows) const;

 private:
  bool is_timed_;
  bool is_sampled_;
  ProbeCost cost_;
};

}  // namespace jloupe::tool
