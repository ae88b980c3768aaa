#include "tool/cli/commands/diff.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "tool/analysis/diff/comparison.h"
#include "tool/cli/merged_profile.h"
#include "tool/cli/messages.h"
#include "tool/export/diff_report.h"
#include "tool/export/html/diff_page.h"
#include "tool/export/output_file.h"
#include "tool/import/load.h"
#include "tool/import/runs.h"

namespace jloupe::tool {
namespace {

constexpr int kRegressionStatus = 3;
constexpr int kInconclusiveStatus = 4;

std::vector<std::string> filesOfSide(std::span<const std::string> paths,
                                     const std::string& output) {
  std::vector<std::string> files = expandFolders(paths);
  for (const std::string& file : files) {
    std::error_code ignored;
    if (output != "-" && std::filesystem::equivalent(file, output, ignored)) {
      throw UsageError(fmt::format("{} is both an input and the output.", output),
                       "Choose another file with -o.");
    }
  }
  return files;
}

Diff compareRuns(const DiffCommand& command) {
  const std::vector<std::string> base = filesOfSide(command.base, command.output);
  const std::vector<std::string> candidate = filesOfSide(command.candidate, command.output);
  if (std::ranges::count(base, "-") + std::ranges::count(candidate, "-") > 1) {
    throw UsageError("standard input can be only one of the runs.");
  }
  Comparison comparison(command.measure);
  std::vector<Warning> left_out;
  for (const Side side : kSides) {
    const auto [runs, warnings] = groupIntoRuns(side == Side::Base ? base : candidate);
    left_out.insert(left_out.end(), warnings.begin(), warnings.end());
    for (const std::vector<std::string>& files : runs) {
      const Profile profile = loadMerged(files, {}, command.filter, {.detail = Detail::Stacks});
      comparison.addRun(side, files, Selection(profile, command.filter));
    }
  }
  Diff diff = std::move(comparison).finish(command.focus);
  diff.warnings.insert(diff.warnings.begin(), left_out.begin(), left_out.end());
  return diff;
}

void writeDiff(const DiffCommand& command, const DiffReport& report) {
  std::vector<std::string> inputs = expandFolders(command.base);
  std::ranges::copy(expandFolders(command.candidate), std::back_inserter(inputs));
  const std::size_t most_rows = command.top == 0 ? SIZE_MAX : command.top;
  const bool is_json = command.json || command.output.ends_with(".json");
  const bool is_page = !is_json && command.output.ends_with(".html");
  OutputFile file(command.output, inputs);
  if (is_json) {
    writeDiffJson(report, file.output());
  } else if (is_page) {
    writeDiffHtml(report, file.output());
  } else {
    writeDiffText(report, most_rows, file.output());
  }
  file.commit();
  if (!is_page) return;
  OutputFile terminal("-", inputs);
  writeDiffText(report, most_rows, terminal.output());
  terminal.commit();
}

// A gate that looks at nothing would pass for ever, and so would a misspelt glob beside others.
void checkFocus(const Diff& diff, const DiffFocus& focus) {
  for (const std::string& glob : focus.methods) {
    const DiffFocus one{.methods = {glob}};
    if (std::ranges::none_of(diff.methods,
                             [&](auto& row) { return one.covers(diff, row.method); })) {
      throw Failure(fmt::format("no sampled method matches --method \"{}\".", glob),
                    "A glob must match a whole name, as in '*HashMap*'.");
    }
  }
}

}  // namespace

int run(const DiffCommand& command) {
  const std::string extension = std::filesystem::path(command.output).extension();
  if (command.output.empty() ||
      !std::set<std::string>{"", ".txt", ".json", ".html"}.contains(extension)) {
    throw UsageError(fmt::format("diff has no format for the name \"{}\".", command.output),
                     "End it in .html for a flame graph, .json, or .txt for the table.");
  }
  const Diff diff = compareRuns(command);
  checkFocus(diff, command.focus);
  const Gate gate = judge(diff, command.focus, command.fail_over.value_or(kUsualLimit));
  try {
    writeDiff(command, {.diff = diff, .focus = command.focus, .gate = gate});
  } catch (const ReaderLeft&) {
    // `diff | head` must still fail the build.
  }
  say(diff.warnings);
  const bool is_gate = command.fail_over || command.is_strict;
  if (!is_gate || gate.verdict == DiffVerdict::None) return 0;
  if (gate.verdict == DiffVerdict::Regression) {
    say(describeVerdict(diff, gate));
    return kRegressionStatus;
  }
  say("The gate is inconclusive. " + describeVerdict(diff, gate));
  return command.is_strict ? kInconclusiveStatus : 0;
}

}  // namespace jloupe::tool
