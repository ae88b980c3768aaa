#include "tool/export/views.h"

#include <array>

#include "tool/analysis/tables/call_tables.h"
#include "tool/export/views/parts.h"
#include "tool/export/views/writers.h"

namespace jloupe::tool {

std::span<const View> views() {
  static constexpr auto kViews = std::to_array<View>({
      {.name = "summary",
       .description = "where the time went, on one screen",
       .write_text = summaryText,
       .write_json_members = summaryJson,
       .shows_warnings = true},
      {.name = "methods",
       .description = "self and total time by method",
       .write_text = methodsText,
       .write_json_members = methodsJson,
       .takes_methods = true},
      {.name = "lines",
       .description = "self time by source line",
       .write_text = linesText,
       .write_json_members = linesJson,
       .takes_methods = true},
      {.name = "tree",
       .description = "the call tree, from the roots",
       .write_text = treeText,
       .write_json_members = treeJson},
      {.name = "callers",
       .description = "who calls the hottest methods, or --method",
       .write_text = callersText,
       .write_json_members = callersJson,
       .takes_methods = true},
      {.name = "threads",
       .description = "time by thread",
       .write_text = threadsText,
       .write_json_members = threadsJson,
       .detail = Detail::Threads},
      {.name = "labels",
       .description = "the label keys, or with --by the time of each value of one",
       .write_text = labelsText,
       .write_json_members = labelsJson,
       .takes_label_key = true,
       .detail = Detail::Threads},
      {.name = "cpu",
       .description = "CPU time by role: application, GC, JIT and VM",
       .write_text = cpuText,
       .write_json_members = cpuJson,
       .sums_samples = false,
       .detail = Detail::Samples},
      {.name = "calls",
       .description = "exact calls by method, allocations and class loaders",
       .write_text = callsText,
       .write_json_members = callsJson,
       .takes_methods = true,
       .event_of = eventOfCalls},
      {.name = "classes",
       .description = "allocations, live objects or lock waits by class",
       .write_text = classesText,
       .write_json_members = classesJson,
       .event_of = eventOfClasses,
       .takes_other_event = true,
       .detail = Detail::Samples},
      {.name = "counters",
       .description = "page faults, switches and the CPU's events, and with --ops per operation",
       .write_text = countersText,
       .write_json_members = countersJson,
       .is_of_counters = true,
       .sums_samples = false},
      {.name = "events",
       .description = "the JFR events that no other view shows, by type",
       .write_text = eventsText,
       .write_json_members = eventsJson,
       .sums_samples = false,
       .detail = Detail::Events},
      {.name = "samples",
       .description = "every sample, in time order",
       .write_text = samplesText,
       .write_json_members = samplesJson,
       .detail = Detail::Samples},
      {.name = "quality",
       .description = "how far to trust the profile",
       .write_text = qualityText,
       .write_json_members = qualityJson,
       .shows_warnings = true},
  });
  return kViews;
}

void writeJson(const View& view, const Selection& selection, const ViewOptions& options,
               Output& out) {
  JsonWriter json(out);
  json.object([&] {
    if (view.sums_samples) writeTotal(selection, json);
    view.write_json_members(selection, options, json);
  });
}

}  // namespace jloupe::tool
