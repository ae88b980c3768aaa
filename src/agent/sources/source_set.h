#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "agent/sources/source_list.h"

namespace jloupe::agent {

// The sources of one recording. One that fails to start leaves the others running, and the
// recording gets a warning for each of its events.
class SourceSet {
 public:
  // Throws std::runtime_error if any of the chosen events cannot be recorded.
  static void check(const AgentOptions& options, const Jvm& jvm);

  // Makes the sources that the options need. Throws std::runtime_error if no event is left.
  explicit SourceSet(const SourceContext& context);

  // Calls a step that may throw on each source that has not failed yet.
  void attempt(const std::function<void(Source&)>& step);
  // Throws the last failure as std::runtime_error if no event is left.
  void requireAnyEvent() const;

  // Stops every source, even if one throws.
  void stop();

  // The first of the options' events whose source could be made.
  [[nodiscard]] const std::string& mainEvent() const { return main_event_; }
  [[nodiscard]] const std::vector<std::unique_ptr<Source>>& all() const { return sources_; }

 private:
  struct Refusal {
    std::string event;
    std::string reason;
  };

  void make(const SourceKind& kind, const SourceContext& context);
  void refuse(const EventNames& events, const std::string& reason);
  [[nodiscard]] bool isRefused(std::string_view event) const;
  void warnOfRefusals();

  const EventNames events_;
  Warnings& warnings_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::string main_event_;

  mutable std::mutex mutex_;
  std::vector<Refusal> refusals_;
};

}  // namespace jloupe::agent
