#include "tool/analysis/tables/event_table.h"

#include <algorithm>

#include "tool/profile/errors.h"

namespace jloupe::tool {

std::vector<EventTypeRow> eventTable(const Selection& selection) {
  const Profile& profile = selection.profile();
  const Filter& filter = selection.filter();
  Filter rest = filter;
  rest.threads = rest.processes = {};
  rest.roles = {};
  rest.from = rest.to = {};
  if (rest.narrows() || !rest.event.empty()) {
    throw UsageError(
        "the events view lists no samples, so it cannot filter by what only they have.",
        "Filter it with --thread, --role, --process, --from and --to.");
  }

  const TimedEvents& timed = profile.timed_events.value();
  const SampleMatcher matches(profile, filter);
  const bool needs_thread = !filter.threads.empty() || !filter.roles.empty();
  std::vector<EventTypeRow> rows(timed.types.size());
  for (const auto& [name, id] : timed.types) rows[static_cast<std::size_t>(id)].type = name;
  for (const TimedEvent& event : timed.events) {
    const bool is_chosen =
        event.thread
            ? matches.passes(*event.thread)
            : !needs_thread && passes(profile.recordings[event.recording], profile, filter);
    if (!is_chosen || !matches.passes(event.start)) continue;
    EventTypeRow& row = rows[static_cast<std::size_t>(event.type)];
    ++row.count;
    row.duration += event.duration.count();
  }
  std::erase_if(rows, [](const EventTypeRow& row) { return row.count == 0; });
  std::ranges::sort(rows, [](const EventTypeRow& a, const EventTypeRow& b) {
    return a.count != b.count ? a.count > b.count : a.type < b.type;
  });
  return rows;
}

}  // namespace jloupe::tool
