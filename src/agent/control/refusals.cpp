#include "agent/control/refusals.h"

#include <stdexcept>

namespace jloupe::agent {

void Refusals::attempt(std::initializer_list<const char*> events,
                       const std::function<void()>& start) {
  try {
    start();
  } catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    last_failure_ = error.what();
    std::string names;
    for (const std::string event : events) {
      if (remaining_.erase(event) > 0) names += (names.empty() ? "`" : " and `") + event + "`";
    }
    warnings_.add("event-refused", remaining_.empty() ? last_failure_
                                                      : "the recording goes without " + names +
                                                            ": " + last_failure_);
  }
}

void Refusals::requireAnyEvent() const {
  const std::scoped_lock lock(mutex_);
  if (remaining_.empty() && !last_failure_.empty()) throw std::runtime_error(last_failure_);
}

}  // namespace jloupe::agent
