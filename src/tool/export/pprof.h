#pragma once

#include "tool/analysis/query/selection.h"
#include "tool/export/output.h"

namespace jloupe::tool {

// A gzipped `perftools.profiles.Profile`.
void writePprof(const Selection& selection, Output& out);

}  // namespace jloupe::tool
