#pragma once

#include "tool/analysis/diff/diff.h"
#include "tool/export/output.h"

namespace jloupe::tool {

// A differential flame graph, with the tables of methods and lines.
void writeDiffHtml(const Diff& diff, Output& out);

}  // namespace jloupe::tool
