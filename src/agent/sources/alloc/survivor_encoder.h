#pragma once

#include <memory>
#include <unordered_map>

#include "agent/sources/alloc/live_object.h"
#include "agent/writer/source_encoder.h"

namespace jloupe::agent {

// Writes the live objects so that a file has them at whatever flush it ends. A chunk lists them
// all at its start, and from then on only what has changed.
class SurvivorEncoder {
 public:
  using Survey = std::shared_ptr<const LiveSurvey>;

  // A null survey puts nothing.
  void beginChunk(const ChunkOutput& out, const Survey& survey);
  void putChanges(const ChunkOutput& out, const Survey& survey);
  // At the end of a file: all survivors, as the events that other readers know.
  void putFinal(const ChunkOutput& out, const Survey& survey);

  // The survivors in the last survey that was put.
  [[nodiscard]] std::size_t count() const { return count_; }

  // A JVM that collects its old objects may be about to die for want of memory.
  [[nodiscard]] bool isUrgent(const LiveSurvey* survey) const;

 private:
  void putSurvey(const ChunkOutput& out, const LiveSurvey& survey, bool is_final);

  Survey written_;  // It keeps the keys of `ids_` from being reused.
  std::unordered_map<const LiveObject*, std::uint64_t> ids_;
  std::uint64_t last_id_ = 0;
  std::size_t count_ = 0;
};

}  // namespace jloupe::agent
