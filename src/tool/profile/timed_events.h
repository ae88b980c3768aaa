#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tool/profile/ids.h"
#include "tool/profile/units.h"

// The JFR events that the rest of the model has no place for, such as jdk.FileRead.

namespace jloupe::tool {

enum class EventTypeId : std::uint32_t {};

struct TimedEvent {
  Instant start;
  Duration duration{};
  EventTypeId type{};
  RecordingId recording{};
  std::optional<ThreadId> thread{};
};

struct TimedEvents {
  std::map<std::string, EventTypeId> types;  // The ids count from 0.
  std::vector<TimedEvent> events;            // In file order.
};

}  // namespace jloupe::tool
