#include "agent/writer/context_events.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "agent/os/clocks.h"
#include "agent/writer/recorded_arguments.h"
#include "common/events/schema/context_events.h"
#include "common/events/schema/sample_events.h"
#include "common/jvm/secrets.h"
#include "common/os/descriptor.h"

namespace jloupe::agent {
namespace {

// Zero if /proc does not say.
Nanos processAge() {
  std::array<char, 1024> buffer{};
  const Descriptor file(open("/proc/self/stat", O_RDONLY | O_CLOEXEC));
  if (read(file.get(), buffer.data(), buffer.size() - 1) <= 0) return {};
  // The start is field 22, in ticks since boot. Field 2 is the name, which may hold anything.
  const std::string_view line = buffer.data();
  std::size_t space = line.rfind(')');
  for (int field = 2; field < 22 && space != std::string_view::npos; ++field) {
    space = line.find(' ', space + 1);
  }
  if (space == std::string_view::npos) return {};
  std::int64_t ticks = 0;
  std::from_chars(line.data() + space + 1, line.data() + line.size(), ticks);
  return readClock(CLOCK_BOOTTIME) - Nanos(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK) * ticks;
}

// Since the epoch. It is worked out once, because readers tell JVMs apart by it.
std::chrono::milliseconds processStartTime() {
  static const Nanos start = readClock(CLOCK_REALTIME) - processAge();
  return std::chrono::floor<std::chrono::milliseconds>(start);
}

void putSetting(jfr::Encoder& events, jfr::Ticks time, std::string_view name,
                std::string_view value) {
  schema::write(events, schema::ActiveSetting{.start_time = time,
                                              .event_type = jfr::TypeId::ExecutionSample,
                                              .name = name,
                                              .value = value});
}

void putPerfEvents(jfr::Encoder& events, jfr::Ticks time, const JvmFacts& facts,
                   const AgentOptions& options) {
  for (std::size_t index = 0; index < facts.perf_events.size(); ++index) {
    const auto& [kind, sees_kernel, precision] = facts.perf_events[index];
    const PerfEvent& event = options.perf_events[index];
    // A fault is counted at its own instruction.
    constexpr int kNoSkid = 2;
    const bool is_fault = kind.type == PerfEventKind::Type::Software && !kind.is_time;
    schema::write(events, schema::PerfEvent{.start_time = time,
                                            .index = index,
                                            .event = event.name,
                                            .clock = nameOf(sees_kernel ? ClockChoice::Perf
                                                                        : ClockChoice::PerfUser),
                                            .is_time = kind.is_time,
                                            .period = event.period(options.interval),
                                            .precision = is_fault ? kNoSkid : precision});
  }
}

// The settings are for other readers, by async-profiler's names.
void putSources(jfr::Encoder& events, jfr::Ticks time, const AgentOptions& options) {
  const auto put = [&](std::string_view event, std::int64_t interval) {
    schema::write(events, schema::Source{.start_time = time, .event = event, .interval = interval});
    putSetting(events, time, event, std::to_string(interval));
  };
  for (const auto& [kind, setting] : options.events) {
    if (kind->setting.kind == EventSetting::Kind::None || kind == usualEvent().kind) continue;
    put(kind->name, static_cast<std::int64_t>(setting));
  }
  for (const std::string& glob : options.threads) putSetting(events, time, "thread", glob);
  if (options.filters_threads) putSetting(events, time, "thread", "those that the program added");
}

}  // namespace

void putContextEvents(jfr::Encoder& events, jfr::Ticks time, const JvmFacts& facts,
                      const AgentOptions& options) {
  const std::string event = options.eventNames().front();
  schema::write(events,
                schema::Recording{.start_time = time,
                                  .version = JLOUPE_VERSION,
                                  .event = event,
                                  .clock = facts.clock,
                                  .interval = options.interval,
                                  .max_depth = options.max_depth,
                                  .first_detailed_compile_id = facts.first_detailed_compile_id});
  putPerfEvents(events, time, facts, options);
  putSources(events, time, options);
  putSetting(events, time, "event", event);
  putSetting(events, time, "interval", std::to_string(options.interval.count()));
  if (options.keeps_arguments) putSetting(events, time, kKeepsArgumentsSetting, "true");
  const RecordedArguments recorded =
      options.keeps_arguments ? argumentsAsGiven(facts) : argumentsWithoutSecrets(facts);
  schema::write(events, schema::JvmInformation{.start_time = time,
                                               .jvm_name = facts.name,
                                               .jvm_version = facts.version,
                                               .jvm_arguments = recorded.arguments,
                                               .jvm_flags = recorded.flags,
                                               .java_arguments = recorded.command,
                                               .jvm_start_time = processStartTime().count(),
                                               .pid = getpid()});
  for (const auto& [key, value] : recorded.properties) {
    schema::write(events,
                  schema::InitialSystemProperty{.start_time = time, .key = key, .value = value});
  }
}

}  // namespace jloupe::agent
