#pragma once

#include "tool/import/jfr/format/archive.h"
#include "tool/profile/profile.h"

// Live objects are a state, and not a flow: each chunk and each file of a loop lists all that were
// alive then. Only the last list counts.

namespace jloupe::tool::jfr_import {

// For the recording that is being read. The samples stay in place, since others know them by index.
void markSurvivorsAsReplaced(Profile& profile, RecordingId recording);

// After each file. Removes those samples, and those of files that have a later one in their loop.
void dropReplacedSurvivors(Profile& profile, Archive* archive);

}  // namespace jloupe::tool::jfr_import
