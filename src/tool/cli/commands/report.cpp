#include "tool/cli/commands/report.h"

#include <unistd.h>

#include <algorithm>

#include "tool/analysis/code/native_lines.h"
#include "tool/analysis/findings/rule_input.h"
#include "tool/analysis/jit/jit_table.h"
#include "tool/analysis/tables/tables.h"
#include "tool/cli/lookup.h"
#include "tool/cli/merged_profile.h"
#include "tool/cli/messages.h"
#include "tool/profile/java_types.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

bool anyMethodMatches(const Selection& selection, std::span<const std::string> globs) {
  const Stacks& stacks = selection.profile().stacks;
  const auto is_named = [&](const MethodRow& row) {
    return matchesMethod(globs, stacks[row.method]);
  };
  // A megamorphic call names a method that may be abstract, and so in no sample.
  const auto is_called = [&](const JitRow& row) { return concerns(row, stacks, globs); };
  return std::ranges::any_of(methodTable(stacks, selection.programStacks()), is_named) ||
         std::ranges::any_of(hotJitRows(selection), is_called);
}

Profile loadForView(std::span<const std::string> files, const ReportCommand& command,
                    const View& view) {
  const ViewOptions& options = command.options;
  if (view.detail == Detail::Events)
    return loadTimedEvents(files, command.filter, options.types, options.label_key);
  requireLibraries(command.libraries);
  MergeRequest request{.detail = view.detail,
                       .has_native_lines = view.has_native_lines,
                       .libraries = command.libraries};
  if (!view.has_findings) {
    request.by_key = options.label_key;
    return loadMerged(files, command.code, command.filter, request);
  }
  request.further_type = kParkType;
  Profile profile = loadMerged(files, command.code, command.filter, request);
  // A type that only the rules asked for must not become the default event.
  if (command.filter.event.empty() && std::ranges::all_of(profile.tracks, &Track::is_of_jfr_type))
    profile.tracks.clear();
  return profile;
}

void sayUnmatchedHiding(const Profile& profile, const Filter& filter) {
  for (const std::string& glob : filter.hide) {
    const auto matches = [&](std::string_view name) { return matchesMethod({&glob, 1}, name); };
    if (std::ranges::any_of(profile.stacks.methods(), matches)) continue;
    say(fmt::format(
        "No frame matches --hide {}. A glob must match a whole name, as in 'com.acme.*'.",
        shellQuoted(glob)));
  }
}

Filter forAnyEvent(Filter filter) {
  filter.event.clear();
  filter.states.clear();
  filter.focus.clear();
  filter.hide.clear();
  return filter;
}

}  // namespace

std::string reportCommandLine(std::span<const std::string> files, const Filter& filter) {
  std::string line = "jloupe report";
  if (!std::ranges::equal(files, defaultFiles())) {
    for (const std::string& file : files) line.append(" ").append(shellQuoted(file));
  }
  if (!filter.event.empty()) line += " -e " + shellQuoted(filter.event);
  for (const std::string& glob : filter.threads) line += " --thread " + shellQuoted(glob);
  for (const ThreadRole role : filter.roles) line.append(" --role ") += roleName(role);
  for (const ThreadState state : filter.states) line.append(" --state ") += stateName(state);
  for (const std::string& glob : filter.processes) line += " --process " + shellQuoted(glob);
  for (const std::string& glob : filter.include) line += " --include " + shellQuoted(glob);
  for (const std::string& glob : filter.include_on) line += " --include-on " + shellQuoted(glob);
  for (const std::string& glob : filter.exclude) line += " --exclude " + shellQuoted(glob);
  for (const std::string& glob : filter.focus) line += " --focus " + shellQuoted(glob);
  for (const std::string& glob : filter.hide) line += " --hide " + shellQuoted(glob);
  for (const std::string& glob : filter.mine) line += " --mine " + shellQuoted(glob);
  for (const auto& [key, globs] : filter.labels) {
    for (const std::string& glob : globs)
      line += " --label " + shellQuoted(fmt::format("{}={}", key, glob));
  }
  for (const std::string& glob : filter.spans) line += " --span " + shellQuoted(glob);
  if (filter.slower_than) line += " --slower-than " + filter.slower_than->text();
  if (filter.naming.overloads == Overloads::Apart) line += " --signatures";
  if (filter.keeps_arguments) line += " --keep-arguments";
  if (filter.from) line += " --from " + formatExactly(*filter.from);
  if (filter.to) line += " --to " + formatExactly(*filter.to);
  return line;
}

int run(const ReportCommand& command) {
  const View& view = lookUp(views(), command.view, "view");
  if (!command.options.methods.empty() && !view.takes_methods) {
    throw UsageError(fmt::format("the {} view does not take --method.", view.name),
                     "Add --view callers, or keep the samples under a method with --include.");
  }
  if (!command.libraries.empty() && !view.has_native_lines) {
    throw UsageError("--library is for the summary and the lines view.", "Add --view lines.");
  }
  if (command.options.order && !view.takes_order) {
    throw UsageError(fmt::format("the {} view has one order.", view.name),
                     "--sort is for the views methods, packages, mine and calls.");
  }
  if (command.options.operations && !view.is_of_counters) {
    throw UsageError("--ops is for the counters view.", "Add --view counters.");
  }
  if (command.options.label_key && !view.takes_label_key) {
    throw UsageError("--by is for the labels, spans and events views.", "Add --view labels.");
  }
  const bool lists_events = view.detail == Detail::Events;
  if (lists_events && command.filter.event.find('.') != std::string::npos) {
    throw UsageError("the events view takes a JFR type with --type, not -e.", "Leave -e out.");
  }
  if (!command.options.types.empty() && !lists_events) {
    throw UsageError("--type is for the events view.",
                     "Add --view events, or show a type's stacks with -e TYPE.");
  }
  const std::vector<std::string> files = command.files.empty() ? defaultFiles() : command.files;
  const Profile profile = loadForView(files, command, view);
  requireSamples(profile);
  Filter filter = command.filter;
  if (view.event_of != nullptr && (filter.event.empty() || !view.takes_other_event)) {
    const std::string own = view.event_of(profile);
    // Counts without times are there to choose beside any timed calls.
    const EventKind& chosen = kindOfEvent(filter.event);
    if (!chosen.countsCalls() || chosen.timesCalls()) filter.event = own;
  }
  if (command.options.label_key && !lists_events && filter.event.empty() && filter.states.empty()) {
    std::vector keys{*command.options.label_key};
    for (const auto& [key, globs] : filter.labels) keys.push_back(key);
    filter.event = defaultEvent(profile, keys);
  }
  const Selection selection(profile, filter);
  ViewOptions options = command.options;
  options.command = reportCommandLine(files, command.filter);
  options.command_for_any_event = reportCommandLine(files, forAnyEvent(command.filter));
  for (const std::string& log : command.code) {
    for (std::string* line : {&options.command, &options.command_for_any_event})
      *line += " --code " + shellQuoted(log);
  }

  if (!options.methods.empty() && !selection.samples().empty() &&
      !anyMethodMatches(selection, options.methods)) {
    say("No sampled method matches --method. A glob must match a whole name, as in '*HashMap*'.");
  }
  sayUnmatchedHiding(profile, filter);
  Output out(STDOUT_FILENO, "standard output");
  const std::vector<Warning> about_input =
      (command.json ? writeJson : writeText)(view, selection, options, out);
  out.flush();
  say(about_input);
  return 0;
}

}  // namespace jloupe::tool
