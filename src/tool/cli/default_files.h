#pragma once

#include <span>
#include <string>
#include <vector>

// A command that names no file reads what the last `record` summarized. If that had several JVMs,
// a hidden file beside profile.jfr lists their recordings.

namespace jloupe::tool {

inline constexpr const char* kDefaultFile = "profile.jfr";

// `files` are the recordings of the command that recorded to `recording`.
void rememberRun(const std::string& recording, std::span<const std::string> files);

// profile.jfr, and the recordings of the other JVMs of its command that are still there.
std::vector<std::string> defaultFiles();

}  // namespace jloupe::tool
