#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/analysis/query/selection.h"

// What a profile of live objects is as of, and what that leaves open.

namespace jloupe::tool {

// Those of all JVMs together. Empty for another event, or if no recording says.
std::optional<LiveSurvey> collectionsOf(const Selection& selection);

// "As of the collection at 4.2 s. Collections: 12 young, 0 concurrent, 1 full."
std::string describeCollections(const LiveSurvey& survey, Instant start);

// Why `live` has no samples, if that is for want of a collection.
std::optional<Warning> explainNoSurvivors(const Profile& profile);

std::vector<Warning> liveWarnings(const Selection& selection);

}  // namespace jloupe::tool
