#include "agent/sources/source.h"

#include "agent/writer/context_events.h"
#include "common/events/schema/sample_events.h"
#include "common/events/unit_name.h"

namespace jloupe::agent {

std::optional<EventNames> Source::chosenOf(const AgentOptions& options,
                                           std::initializer_list<std::string_view> events) {
  EventNames chosen;
  for (const std::string_view event : events) {
    if (options.has(event)) chosen.emplace_back(event);
  }
  return chosen.empty() ? std::nullopt : std::optional(chosen);
}

void Source::beginChunk(const ChunkOutput& out) {
  for (const std::string& event : events()) {
    const std::uint64_t setting = context_.options.settingOf(event);
    schema::write(out.events, schema::Source{.start_time = out.now(),
                                             .event = event,
                                             .interval = setting,
                                             .unit = unitName(findEventKind(event)->unit)});
    putSetting(out.events, out.now(), event, std::to_string(setting));
  }
}

}  // namespace jloupe::agent
