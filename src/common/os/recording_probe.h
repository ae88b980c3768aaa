#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace jloupe {

// What a few small reads tell about one of jloupe's recordings.
struct RecordingProbe {
  std::uint64_t start = 0;   // In nanoseconds since the epoch. It tells one recording from another.
  bool is_finished = false;  // False if it is still being written, or its JVM died.
};

// Nothing for any other file, for another profiler's JFR file, and for a symbolic link.
std::optional<RecordingProbe> probeRecording(const std::string& path);

}  // namespace jloupe
