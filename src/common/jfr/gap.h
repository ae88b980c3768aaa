#pragma once

#include <string_view>

// A gap is a time in which the agent sampled, but could not write its file. The chunk that follows
// one counts its samples as lost, and has a warning that gives its time, length and cause.

namespace jloupe::jfr {

inline constexpr std::string_view kGapLossCause = "the file could not be written";
inline constexpr const char* kGapWarningCode = "recording-gap";

}  // namespace jloupe::jfr
