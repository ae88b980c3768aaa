#pragma once

#include <memory>
#include <unordered_map>

#include "agent/store/live_object.h"
#include "agent/writer/constants.h"

namespace jloupe::agent {

// Writes the live objects so that a file has them at whatever flush it ends. A chunk lists them
// all at its start, and from then on only what has changed.
class SurvivorEncoder {
 public:
  using Survey = std::shared_ptr<const LiveSurvey>;

  // `origin` is the monotonic time of tick 0.
  SurvivorEncoder(Constants& constants, jfr::Encoder& events, Nanos origin)
      : constants_(constants), events_(events), origin_(origin) {}

  // These three do nothing for a null survey.
  void beginChunk(jfr::Ticks time, const Survey& survey);
  void putChanges(jfr::Ticks time, const Survey& survey);
  // At the end of a file: all of them, as the events that other readers know.
  void putFinal(jfr::Ticks time, const Survey& survey);

  // In the last survey that was put.
  [[nodiscard]] std::size_t count() const { return count_; }

  // A JVM that collects its old objects may be about to die for want of memory.
  [[nodiscard]] bool isUrgent(const LiveSurvey* survey) const;

 private:
  void putSurvey(jfr::Ticks time, const LiveSurvey& survey, bool is_final);
  // `event` is a Survivor or a LiveObject, with the fields set that only it has.
  template <typename Event>
  void putObject(const LiveObject& object, Event event);

  Constants& constants_;
  jfr::Encoder& events_;
  const Nanos origin_;
  Survey written_;  // It keeps the keys of `ids_` from being reused.
  std::unordered_map<const LiveObject*, std::uint64_t> ids_;
  std::uint64_t last_id_ = 0;
  std::size_t count_ = 0;
};

}  // namespace jloupe::agent
