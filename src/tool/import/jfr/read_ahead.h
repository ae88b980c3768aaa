#pragma once

#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tool/import/jfr/stacks/chunk_stacks.h"

namespace jloupe::tool::jfr_import {

// All that can be learnt of a chunk without the profile.
struct IndexedChunk {
  IndexedChunk(Chunk read, const Input& input, Damage& damage);  // Throws Malformed.

  std::shared_ptr<const void> storage;
  Chunk chunk;
  Constants constants;
  Recorder recorder;
  std::optional<ChunkStacks> stacks;  // At first only if it was read ahead.
};

// Those of a whole file. Empty if it is large, damaged or no JFR: the importer then reads it
// itself.
using IndexedChunks = std::vector<IndexedChunk>;

// Reads files on all cores, a few ahead of the one that is being imported.
class ReadAhead {
 public:
  ReadAhead(std::vector<std::string> files, Naming naming)
      : files_(std::move(files)), naming_(naming) {}

  // Once for each file, in their order.
  IndexedChunks next();

 private:
  std::vector<std::string> files_;
  Naming naming_;
  std::size_t started_ = 0;
  std::deque<std::future<IndexedChunks>> running_;
};

}  // namespace jloupe::tool::jfr_import
