#pragma once

#include <absl/container/node_hash_set.h>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tool/profile/ids.h"
#include "tool/profile/other/event_fields.h"
#include "tool/profile/units.h"

// JFR events as they stand in the file, whatever their type: jdk.FileRead, or a program's own.

namespace jloupe::tool {

// Why a recording may lack events of a type. It has several values if its settings changed.
struct EventLimits {
  std::set<Duration> thresholds{};    // Shorter events were left out. None is 0.
  std::set<std::string> throttles{};  // As "100/s".
  bool are_unknown = false;           // The file does not state the type's settings.

  void add(const EventLimits& more);
  // "threshold 20 ms, throttle 100/s". Empty if every event was recorded.
  [[nodiscard]] std::string describe() const;
};

// What a recording says of a type whose events have a duration or a stack trace.
struct EventTypeFacts {
  std::uint64_t count = 0;
  EventLimits limits{};
  bool has_stacks = false;   // At least one event has one.
  bool are_samples = false;  // A track such as cpu has all of them, with their weights.
};

// The events to decode besides the samples. The JDK may record millions, so by default none.
struct OtherEventsRequest {
  // For the table of timed events.
  bool lists = false;
  std::vector<std::string> types{};    // Globs. Without any, all types are listed.
  std::optional<std::string> field{};  // Only this is decoded, and the amounts of bytes.
  // If not, and no event is listed alone, those of one type, thread and value become one.
  bool needs_times = true;

  // Each becomes a track, with its fields as labels.
  std::vector<std::string> tracks{};
  bool has_every_track = false;  // Also every type with stack traces that is in no other track.
  // A track that would have more sets of labels loses keys, but not the `named_keys`.
  std::optional<std::size_t> most_label_sets{};

  // The labels that the user sums or filters by. In a type with stack traces their text is shown,
  // as hiding it would merge all values into one.
  std::set<std::string, std::less<>> named_keys{};
  bool keeps_secrets = false;

  // A glob may also match the name without its package, as "File*" does jdk.FileRead.
  [[nodiscard]] bool listsType(std::string_view type) const;
};

// The fields of a type differ from one JDK to the next, so one type may have several layouts.
struct EventLayout {
  std::string type;
  std::vector<EventField> fields;  // Those that were decoded.

  auto operator<=>(const EventLayout&) const = default;
};

enum class LayoutId : std::uint32_t {};

struct EventSum {
  std::uint64_t count = 0;
  Duration duration{};
  Duration longest{};

  static EventSum ofOne(Duration length) { return {1, length, length}; }
  void add(const EventSum& more);
};

struct TimedEvent {
  Instant start;
  EventSum sum{};               // If it stands for several, its amounts of bytes are sums too.
  std::size_t first_value = 0;  // One value follows for each field of the layout.
  LayoutId layout{};
  RecordingId recording{};
  std::optional<ThreadId> thread{};
  std::optional<StackId> stack{};  // Only if all fields were decoded.
};

// What was left out of the fields of one type.
struct FieldLosses {
  std::set<std::string> hidden;   // Their text may be secret.
  std::set<std::string> dropped;  // They are no labels, as they have too many values.
};

struct OtherEvents {
  OtherEventsRequest request;  // Set before the first file is read.

  IdVector<LayoutId, EventLayout> layouts;
  std::map<EventLayout, LayoutId> layout_ids;
  std::deque<TimedEvent> events;  // In file order.
  std::deque<FieldValue> values;
  absl::node_hash_set<std::string> texts;  // Of the values.
  // By listed type: the names of all its fields, decoded or not.
  std::map<std::string, std::set<std::string>, std::less<>> field_names;

  std::map<std::string, FieldLosses, std::less<>> losses;  // By type.
  // By track, if their number is limited.
  std::map<std::string, std::set<LabelSetId>, std::less<>> label_sets;
};

// The key of a field's label. It cannot be one that jloupe gives a meaning, such as `state`.
std::string labelKeyOfField(std::string_view field);

}  // namespace jloupe::tool
