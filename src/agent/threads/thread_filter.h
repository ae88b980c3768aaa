#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "common/options/agent_options.h"
#include "common/options/glob.h"

namespace jloupe::agent {

// Which threads a recording is of: those whose names match `thread=`, and under `filter` only those
// that Java code has added. Its owner locks it.
class ThreadFilter {
 public:
  // What the filter knows of one thread.
  struct Marks {
    bool has_chosen_name = false;
    bool is_added = false;
    std::int64_t java_id = 0;
  };

  explicit ThreadFilter(const AgentOptions& options)
      : globs_(options.threads), needs_adding_(options.filters_threads) {}

  [[nodiscard]] bool admits(const Marks& thread) const {
    return (!goesByName() || thread.has_chosen_name) && (!needs_adding_ || thread.is_added);
  }

  // The globs never change, so goesByName() and isChosenName() need no lock.
  [[nodiscard]] bool goesByName() const { return !globs_.empty(); }
  [[nodiscard]] bool isChosenName(std::string_view name) const {
    return matchesAnyGlob(globs_, name);
  }

  // Thread.start() returns before the new thread has said who it is, so a thread may be added
  // while it has no marks yet.
  void addBeforeStart(std::int64_t java_id, bool is_added) {
    added_before_start_.erase(java_id);
    if (is_added) added_before_start_.insert(java_id);
  }
  void setJavaId(Marks& thread, std::int64_t java_id) {
    thread.java_id = java_id;
    if (added_before_start_.erase(java_id) > 0) thread.is_added = true;
  }

 private:
  const std::vector<std::string> globs_;
  const bool needs_adding_;
  std::unordered_set<std::int64_t> added_before_start_;
};

}  // namespace jloupe::agent
