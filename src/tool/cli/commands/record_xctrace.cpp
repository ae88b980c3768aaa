#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "tool/cli/commands/record.h"
#include "tool/cli/commands/record_result.h"
#include "tool/cli/merged_profile.h"
#include "tool/cli/messages.h"
#include "tool/import/load.h"
#include "tool/launch/recording_files.h"
#include "tool/launch/xctrace.h"

namespace jloupe::tool {
namespace {

// Returns the status of the JVM, if xctrace knows it.
std::optional<int> exportAndJoin(XctraceRun& xctrace, const RecordCommand& command,
                                 std::optional<ReservedName>& name) {
  const std::string contents_file = xctrace.exportContents();
  const std::vector<xctrace::Contents> runs = loadXctraceContents(contents_file);
  if (runs.empty()) throw Failure("xctrace exported no table of contents.");
  const auto* table = std::ranges::find_first_of(xctrace::kProfileTables, runs.front().tables);
  if (table == xctrace::kProfileTables.end()) {
    throw Failure(
        fmt::format("the template \"{}\" takes no samples.", command.xctrace_template.value()),
        "Use one with the instrument Time Profiler, CPU Profiler or CPU Counters.");
  }
  const std::array files = {xctrace.exportTable(xctrace::xpathOf(*table)), contents_file};
  const Profile profile = loadJoined(files, std::array{xctrace.codeLog()});
  Filter filter;
  filter.to = command.recording.options.timeout;
  const std::string recording = name->path;
  EarlierRecording earlier(recording);
  name.reset();  // No output goes to a reserved name.
  writeFile(formatNamed("jfr"), {Selection(profile, filter), {}, {}, {}, {}, recording, {}});
  return runs.front().exit_status;
}

}  // namespace

int recordWithXctrace(const RecordCommand& command) {
  const Destination wanted = planDestination(command);
  std::optional<ReservedName> name = reserveName(wanted.recording, getpid());
  const std::string recording = name->path;
  if (recording != wanted.recording) say(describeOtherName(wanted.recording, recording));
  const Destination destination = renamed(wanted, recording);
  XctraceRun xctrace;
  int status =
      xctrace.record(command.xctrace_template.value(), command.command, destination.usesStdout());
  try {
    status = exportAndJoin(xctrace, command, name).value_or(status);
  } catch (const Failure& failure) {
    say(failure);
    say(fmt::format("The trace and the JVM's log are in {}.", xctrace.keep().string()));
    return status == 0 ? 1 : status;
  }
  presentResult({&recording, 1}, destination);
  return status;
}

}  // namespace jloupe::tool
