#pragma once

#include <string>
#include <string_view>

#include "common/events/catalog.h"
#include "tool/profile/calls.h"

// The names of the tracks that mean the same whoever recorded them.

namespace jloupe::tool {

// The JDK's own. The first is only for a recording that has `alloc` too.
inline constexpr std::string_view kTlabEvent = "alloc-tlab";
inline constexpr std::string_view kOldObjectsEvent = "old-objects";

// The track that has the same samples, weighed in objects.
inline std::string objectsOf(std::string_view event) {
  return std::string(event) + "-objects";
}

constexpr bool isOfLiveObjects(std::string_view event) {
  return event == kLiveEvent || event == "live-objects" || event == kOldObjectsEvent;
}

// Whether each stack ends in the class of an object or a lock.
constexpr bool endsInClass(std::string_view event) {
  return event.starts_with(kAllocEvent) || isOfLiveObjects(event) || event == kLockEvent;
}

}  // namespace jloupe::tool
