#pragma once

#include "tool/analysis/query/selection.h"
#include "tool/export/output.h"

namespace jloupe::tool {

// Samples of perf or xctrace and their code, as the agent would have recorded them. It writes all
// events, unless the filter names one.
void writeImportedAsJfr(const Selection& selection, Output& out);

}  // namespace jloupe::tool
