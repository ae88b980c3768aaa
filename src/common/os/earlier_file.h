#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "common/os/descriptor.h"

// jloupe destroys no recording that it was not told to. Whoever wants a name for a new recording,
// the agent or the tool, frees it here.

namespace jloupe {

inline constexpr std::size_t kMostUnfinishedRecordings = 10;  // For each name.

// Moves `file`, which had the name `name`, to NAME.jfr.old. A recording whose JVM died goes to
// NAME.unfinished-TIME.jfr, where the next restart cannot reach it, and the oldest of those go.
// False, with errno set, if the file cannot be moved.
bool setAside(const std::string& file, const std::string& name);

// What becomes of a file that has the wanted name, if it is neither empty nor being written.
enum class EarlierFile : std::uint8_t { Stays, IsSetAside, IsReplaced };

// A locked file of that name, whose content may be dropped. It has the mode of the file that it
// follows. On failure errno is set, to EEXIST if only another name can help.
Descriptor takeName(const std::string& path, EarlierFile earlier);

}  // namespace jloupe
