#include <unistd.h>

#include <algorithm>
#include <deque>
#include <filesystem>

#include "common/jvm/secrets.h"
#include "common/options/glob.h"
#include "tool/cli/commands/monitoring.h"
#include "tool/cli/messages.h"
#include "tool/import/input.h"
#include "tool/monitor/counter_formats.h"

namespace jloupe::tool {
namespace {

// A number is a process id even if a file has that name, as in the JVMs' own folder.
bool namesCounterFile(const std::string& source) {
  if (source.find_first_not_of("0123456789") == std::string::npos) return false;
  if (source.ends_with(".jar")) return false;
  std::error_code ignored;
  return source == "-" || source.find('/') != std::string::npos ||
         source.find("hsperfdata") != std::string::npos || std::filesystem::exists(source, ignored);
}

std::string readCounterFile(const std::string& path) {
  constexpr const char* kAdvice =
      "Give a JVM's process id, a copy of /tmp/hsperfdata_USER/PID, or a file that "
      "-XX:+PerfDataSaveToFile wrote.";
  std::error_code error;
  if (path != "-" && !std::filesystem::exists(path, error) && !error) {
    throw Failure(fmt::format("there is no file {}.", path), kAdvice);
  }
  Input input(path);
  std::string bytes(input.peek(PerfData::kLargestSize));
  switch (PerfData(bytes).state()) {
    case PerfData::State::NoPerfData:
      throw Failure(input.name() + (bytes.empty() ? " is empty." : " is no hsperfdata file."),
                    kAdvice);
    case PerfData::State::UnknownVersion:
      throw Failure(input.name() + " has an unknown version of the hsperfdata format.",
                    "Read it with the jstat of its own JDK.");
    default: return bytes;
  }
}

}  // namespace

int run(const CountersCommand& command) {
  const std::string bytes = namesCounterFile(command.source) ? readCounterFile(command.source)
                                                             : copyCountersOf(command.source);
  const PerfData data(bytes);
  std::vector<PerfCounter> chosen;
  std::ranges::set_union(data.counters(), data.headerCounters(), std::back_inserter(chosen), {},
                         &PerfCounter::name, &PerfCounter::name);
  if (!command.globs.empty()) {
    std::erase_if(
        chosen, [&](const auto& counter) { return !matchesAnyGlob(command.globs, counter.name); });
  }
  std::deque<std::string> shareable_texts;  // The counters only refer to their texts.
  for (PerfCounter& counter : chosen) {
    if (!counter.is_text || command.keeps_arguments) continue;
    counter.bytes = shareable_texts.emplace_back(shareableText(counter, data));
  }
  Output out(STDOUT_FILENO, "standard output");
  if (command.json) {
    writeCountersAsJson(chosen, out);
  } else if (command.prometheus) {
    writeCountersForPrometheus(data, chosen, out);
  } else {
    writeCounterTable(data, chosen, out);
  }
  out.flush();

  if (data.state() == PerfData::State::Damaged) {
    throw Failure(fmt::format("the file is damaged or cut short after {}.",
                              formatCount(data.counters().size(), "counter")),
                  "Copy it again, in binary mode.");
  }
  if (data.state() == PerfData::State::Starting) {
    say("The JVM had not finished starting, so some counters are missing.");
  }
  if (data.hasOverflowed()) {
    say("The JVM had no room for some counters.", "Start it with -XX:PerfDataMemorySize=128k.");
  }
  if (chosen.empty() && !command.globs.empty()) {
    say("No counter matches. A glob must match a whole name, as in 'sun.gc.*'.");
  }
  return 0;
}

}  // namespace jloupe::tool
