#pragma once

#include <string>
#include <vector>

#include "tool/analysis/query/selection.h"
#include "tool/export/output.h"

namespace jloupe::tool {

struct SourceOptions {
  std::vector<std::string> paths;
  bool left_out = false;
  std::string first_state{};  // As the end of the page's URL. Empty for the overview.
};

// Writes the report, and says which source files it holds.
void writeHtmlWithSource(const Selection& selection, const SourceOptions& options, Output& out);

}  // namespace jloupe::tool
