#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tool/import/jfr/format/chunk.h"
#include "tool/profile/ids.h"

namespace jloupe::tool::jfr_import {

// An event that became a sample of the profile, or added to one.
struct SampleOrigin {
  std::uint32_t event;
  std::uint32_t track;
  std::uint32_t sample;
};

struct ArchivedChunk {
  std::unique_ptr<const std::string> storage;
  Chunk chunk;
  RecordingId recording;
  std::vector<SampleOrigin> samples;
};

// The chunks that a profile was read from, with the events that the profile has no place for.
using Archive = std::vector<ArchivedChunk>;

}  // namespace jloupe::tool::jfr_import
