#include <fmt/ranges.h>

#include "tool/analysis/findings/findings.h"
#include "tool/export/views/mine_parts.h"
#include "tool/export/views/parts.h"
#include "tool/export/views/writers.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

std::vector<Finding> limitedFindings(const RuleInput& seen, const ViewOptions& options) {
  std::vector<Finding> findings = findProblems(seen);
  std::erase_if(findings, [&](const Finding& each) { return each.share() < options.min_share; });
  if (options.top > 0) findings.resize(std::min(findings.size(), *options.top));
  return findings;
}

// Empty if the recording has every event that a rule reads.
std::string adviceOnMoreEvents(const Profile& profile) {
  std::vector<std::string_view> missing{kCpuEvent, kAllocEvent, kLockEvent, kWallEvent, kLiveEvent};
  std::erase_if(missing, [&](auto event) { return profile.findTrack(event) != nullptr; });
  if (missing.empty()) return "";
  return fmt::format("Some rules need events that were not recorded: {}.",
                     fmt::join(missing, ", "));
}

}  // namespace

std::string describeCosts(const Finding& finding) {
  std::vector<std::string> costs;
  costs.reserve(finding.costs.size());
  for (const Cost& cost : finding.costs) {
    costs.push_back(cost.share < 0.01 ? fmt::format("<1% of {}", cost.of)
                                      : fmt::format("{:.0f}% of {}", 100 * cost.share, cost.of));
  }
  return fmt::to_string(fmt::join(costs, ", "));
}

std::string commandForMore(const Selection& selection, const Finding& finding,
                           const ViewOptions& options) {
  const Profile& profile = selection.profile();
  const FollowUp& more = finding.more;
  if (!more.record_with.empty()) return fmt::format("jloupe record {} PID", more.record_with);
  std::string command = options.command_for_any_event;
  if (!more.event.empty() && more.event != defaultEvent(profile, {}))
    command += " -e " + shellQuoted(more.event);
  command += fmt::format(" --view {}{}", more.view, more.options);
  if (!more.focus) return command;
  return fmt::format("{} {} {}", command, more.view == "callers" ? "--method" : "--focus",
                     shellQuoted(profile.stacks[*more.focus]));
}

void writeFindings(const Selection& selection, std::span<const Finding> findings,
                   const ViewOptions& options, JsonWriter& json) {
  const Stacks& stacks = selection.profile().stacks;
  json.objects("findings", findings, [&](const Finding& finding) {
    const std::optional<Place>& place = finding.place;
    json.member("code", finding.code);
    json.member("title", finding.title);
    json.member("share", finding.share());
    json.objects("costs", finding.costs, [&](const Cost& cost) {
      json.member("share", cost.share);
      json.member("of", cost.of);
    });
    json.member("method", place ? std::optional(stacks[place->method]) : std::nullopt);
    json.member("line", place ? place->line : kNoLine);
    json.member("message", finding.evidence);
    json.member("advice", finding.advice);
    json.member("command", commandForMore(selection, finding, options));
  });
}

void findingsText(const Selection& selection, const ViewOptions& options, Output& out) {
  constexpr std::string_view kIndent = "  ";
  const UsersCode users(selection);
  const std::vector<Finding> findings = limitedFindings(RuleInput(selection, users), options);
  writeWrapped(printable(users.describe()), 2, out);
  if (findings.empty()) {
    out.print("No findings. {} --view mine shows where the time went.\n",
              printable(options.command));
    if (selection.profile().findTrack(kLiveEvent) != nullptr) {
      out.print("That does not rule out a leak. {} -e live shows what survived.\n",
                printable(options.command_for_any_event));
    }
  }
  writeWrapped(adviceOnMoreEvents(selection.profile()), 2, out);
  for (const Finding& finding : findings) {
    out.print("\n{} [{}]\n", out.bold(fmt::format("{}: {}", describeCosts(finding), finding.title)),
              finding.code);
    if (const std::optional<Place>& place = finding.place)
      out.print("{}at {}\n", kIndent,
                placeName(selection.profile().stacks, place->method, place->line));
    for (const std::string& text : {finding.evidence, finding.advice}) {
      for (const std::string& line :
           wrapped(printable(text), 0, std::max(out.width(), 2 * kIndent.size()) - kIndent.size()))
        out.print("{}{}\n", kIndent, line);
    }
    out.print("{}More: {}\n", kIndent, printable(commandForMore(selection, finding, options)));
  }
}

void findingsJson(const Selection& selection, const ViewOptions& options, JsonWriter& json) {
  const UsersCode users(selection);
  writeUsersCode(users, json);
  writeFindings(selection, limitedFindings(RuleInput(selection, users), options), options, json);
}

}  // namespace jloupe::tool
