#pragma once

#include <vector>

#include "tool/analysis/query/selection.h"
#include "tool/code/source_finder.h"
#include "tool/export/output.h"

namespace jloupe::tool {

// The page has every event that the selection's filter allows, and opens on the selected one.
// Returns the files whose text it holds. With no finder there are none.
std::vector<const SourceFile*> writeHtml(const Selection& selection, SourceFinder* sources,
                                         const std::string& first_state, Output& out);

}  // namespace jloupe::tool
