#include <functional>

#include "tool/analysis/tables/event_table.h"
#include "tool/export/views/parts.h"
#include "tool/export/views/writers.h"
#include "tool/profile/text.h"

namespace jloupe::tool {

void eventsText(const Selection& selection, const ViewOptions& options, Output& out) {
  std::vector<EventTypeRow> rows = eventTable(selection);
  if (rows.empty()) {
    out.write(selection.profile().timed_events.value().events.empty()
                  ? "The recording has no other events. The JDK's recorder writes them: "
                    "-XX:StartFlightRecording.\n"
                  : "No event passes the filters.\n");
    return;
  }
  const std::size_t hidden =
      applyLimits(rows, {.most_rows = textLimits(selection, options).most_rows},
                  std::mem_fn(&EventTypeRow::count));
  out.print("{}\n", out.bold(fmt::format("{:>10}{:>11}  Type", "Count", "Duration")));
  for (const auto& [type, count, duration] : rows) {
    out.print("{:>10}{:>11}  {}\n", count,
              duration == 0 ? "" : formatValue(duration, Unit::Nanoseconds), printable(type));
  }
  writeHiddenRows(hidden, out);
}

void eventsJson(const Selection& selection, const ViewOptions& options, JsonWriter& json) {
  std::vector<EventTypeRow> rows = eventTable(selection);
  applyLimits(rows, {.most_rows = jsonLimits(selection, options).most_rows},
              std::mem_fn(&EventTypeRow::count));
  json.objects("rows", rows, [&](const EventTypeRow& row) {
    json.member("type", row.type);
    json.member("count", row.count);
    json.member("duration", row.duration);
  });
}

}  // namespace jloupe::tool
