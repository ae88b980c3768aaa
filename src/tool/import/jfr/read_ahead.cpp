#include "tool/import/jfr/read_ahead.h"

#include <algorithm>
#include <filesystem>
#include <thread>

#include "tool/import/jfr/readers/jvm_information.h"

namespace jloupe::tool::jfr_import {
namespace {

constexpr std::size_t kLargestFileAhead = std::size_t{32} << 20;

IndexedChunks indexFile(const std::string& file, Naming naming) {
  IndexedChunks chunks;
  try {
    // A pipe has no size, and can be read only once.
    if (file == "-" || std::filesystem::file_size(file) > kLargestFileAhead) return {};
    Input input(file);
    if (input.peek(kMagic.size()) != kMagic) return {};
    Damage damage;
    ChunkReader reader(input, damage);
    std::size_t bytes = 0;
    while (std::optional<Chunk> chunk = reader.next()) {
      bytes += chunk->bytes.size();
      if (bytes > kLargestFileAhead) return {};
      IndexedChunk& own = chunks.emplace_back(std::move(*chunk), input, damage);
      own.stacks.emplace(own.chunk, own.constants, own.recorder, naming);
    }
    if (damage.torn || damage.corrupt || input.endedBadly()) return {};
  } catch (const std::exception&) {
    return {};
  }
  return chunks;
}

}  // namespace

IndexedChunk::IndexedChunk(Chunk read, const Input& input, Damage& damage)
    : storage(input.hold()),
      chunk(std::move(read)),
      constants(chunk, damage),
      recorder(recorderOf(chunk, constants)) {}

IndexedChunks ReadAhead::next() {
  constexpr unsigned kMostAhead = 8;  // The importer could not keep up with more.
  if (files_.size() == 1) return {};
  const std::size_t ahead = std::clamp(std::thread::hardware_concurrency(), 1U, kMostAhead);
  for (; started_ < files_.size() && running_.size() <= ahead; ++started_) {
    running_.push_back(std::async(indexFile, files_[started_], naming_));
  }
  IndexedChunks chunks = running_.front().get();
  running_.pop_front();
  return chunks;
}

}  // namespace jloupe::tool::jfr_import
