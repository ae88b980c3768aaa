#include "tool/cli/commands/convert.h"

#include <algorithm>
#include <filesystem>

#include "tool/cli/merged_profile.h"
#include "tool/cli/messages.h"
#include "tool/import/load.h"

namespace jloupe::tool {
namespace {

void refuseToOverwrite(const std::string& input, const std::string& output) {
  std::error_code ignored;
  if (output != "-" &&
      std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, output, ignored)) {
    throw UsageError(fmt::format("{} is both an input and the output.", output),
                     "Choose another file with -o.");
  }
}

void checkFrameOptions(const Format& format, const ConvertCommand& command) {
  const auto refuse = [&](std::string_view reason) {
    throw UsageError(std::string(reason), fmt::format("Leave the option out for {}.", format.name));
  };
  const CollapsedOptions& options = command.options;
  if (!format.takes_weight_and_lines && (options.lines || options.weight != Weight::Intervals)) {
    refuse("--weight and --lines are for collapsed output.");
  }
  if (!format.takes_threads_and_kinds && (options.threads || options.kinds)) {
    refuse("--threads and --kinds are for collapsed output and text.");
  }
  if (command.filter.reshapes() && (format.keeps_all_events || format.needs_calls)) {
    refuse("--focus and --hide change no JFR file and none of JIP's reports.");
  }
  const Naming& naming = command.filter.naming;
  if (format.keeps_all_events && naming != Naming{.overloads = naming.overloads}) {
    refuse("--simple, --libraries and --java-only change no JFR file.");
  }
}

}  // namespace

int run(const ConvertCommand& command) {
  const Format& format = chooseFormat(command.format, command.output, false);
  const Format& format_of_calls = chooseFormat(command.format, command.output, true);
  checkFrameOptions(format, command);
  checkSourceOptions(format, command.source);
  std::vector<std::string> inputs = expandFolders(command.files);
  inputs.insert(inputs.end(), command.code.begin(), command.code.end());
  for (const std::string& input : inputs) refuseToOverwrite(input, command.output);

  jfr_import::Archive archive;
  const MergeRequest request{
      .detail = command.options.threads ? Detail::Threads : detailOf(format_of_calls),
      .needs = command.options.lines ? Needs() : needsOf(format),
      .has_native_lines = hasNativeLines(format)};
  const Profile profile = format.keeps_all_events
                              ? loadJoined(command.files, command.code, &archive, command.filter)
                              : loadMerged(command.files, command.code, command.filter, request);
  requireSamples(profile);
  const Selection selection(profile, command.filter);
  const bool has_calls = std::ranges::any_of(
      profile.recordings, [](const Recording& each) { return each.calls.has_value(); });
  say(writeFile(has_calls ? format_of_calls : format,
                {selection, archive, command.options, command.source, command.jip, command.output,
                 inputs, command.text, command.beside}));
  return 0;
}

}  // namespace jloupe::tool
