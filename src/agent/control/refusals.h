#pragma once

#include <functional>
#include <initializer_list>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "agent/store/warnings.h"

namespace jloupe::agent {

// The events of a recording that could not be started. One that fails leaves the others running.
class Refusals {
 public:
  Refusals(const std::vector<std::string>& events, Warnings& warnings)
      : remaining_(events.begin(), events.end()), warnings_(warnings) {}

  // Runs what starts those of `events` that the recording has. If that throws, it warns with their
  // names in backticks, which is how reports know them.
  void attempt(std::initializer_list<const char*> events, const std::function<void()>& start);

  // Throws the last failure as std::runtime_error if no event is left.
  void requireAnyEvent() const;

 private:
  mutable std::mutex mutex_;
  std::set<std::string, std::less<>> remaining_;
  Warnings& warnings_;
  std::string last_failure_;
};

}  // namespace jloupe::agent
