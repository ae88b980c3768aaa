#pragma once

#include <set>
#include <string>
#include <string_view>

#include "tool/profile/profile.h"

// A sample's labels come from its thread, its recording and itself. Where two have one key, the
// first of those wins.

namespace jloupe::tool {

// Whether jloupe gives the key its meaning.
bool isBuiltInKey(std::string_view key);

// What holds for all samples of the recording: `process`, and the labels that it was given.
LabelMap labelsOf(const Recording& recording);
// What holds for all samples of the thread, with its recording's labels.
LabelMap labelsOf(const Profile& profile, const Thread& thread);
// All labels of a sample that has this thread and this set of its own.
LabelMap labelsOf(const Profile& profile, ThreadId thread, LabelSetId own);

// Whether samples of one recording may differ in that key.
bool variesInRecordings(const Profile& profile, std::string_view key);

// The keys that at least one of the track's samples has.
std::set<std::string, std::less<>> labelKeysOf(const Profile& profile, const Track& track);

}  // namespace jloupe::tool
