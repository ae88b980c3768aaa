#pragma once

#include <vector>

#include "tool/analysis/query/selection.h"

namespace jloupe::tool {

// Why a track of exact calls is empty, and what there was to choose from.
Warning explainNoCalls(const Profile& profile);

// What a reader of that selection should know of the probes.
std::vector<Warning> callWarnings(const Selection& selection);

}  // namespace jloupe::tool
