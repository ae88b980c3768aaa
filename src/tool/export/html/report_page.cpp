#include "tool/export/html/report_page.h"

#include <nlohmann/json.hpp>

#include "tool/analysis/findings/findings.h"
#include "tool/analysis/quality/stack_warnings.h"
#include "tool/analysis/tables/load_table.h"
#include "tool/export/html/context.h"
#include "tool/export/html/filter_words.h"
#include "tool/export/html/first_screen.h"
#include "tool/export/html/frame_facts.h"
#include "tool/export/html/jit_section.h"
#include "tool/export/html/sample_table.h"
#include "tool/export/html/source_table.h"
#include "tool/export/html/span_sections.h"

namespace jloupe::tool {
namespace {

// As many of the user's lines as the overview shows of an event.
constexpr std::size_t kLinkedLines = 8;

std::vector<Overview> overviewsOf(std::span<const Selection> selections, const UsersCode& users) {
  std::vector<Overview> overviews;
  overviews.reserve(selections.size());
  for (const Selection& each : selections) overviews.push_back(makeOverview(each, users));
  return overviews;
}

void addLinkedLines(const Overview& overview, std::vector<html::MethodLine>& linked) {
  for (const ChargedRow& row :
       std::span(overview.mine).first(std::min(kLinkedLines, overview.mine.size()))) {
    if (row.method) linked.push_back({*row.method, row.line});
  }
}

}  // namespace

std::vector<const SourceFile*> writeHtml(const Selection& selection, SourceFinder* sources,
                                         const PageOptions& options, Output& out) {
  const Profile& profile = selection.profile();
  const std::vector<Selection> selections = selectEveryEvent(selection);
  std::vector<StackId> sampled_stacks;
  for (const Selection& each : selections) {
    for (const WeightedStack& stack : each.stacks()) sampled_stacks.push_back(stack.id);
  }
  html::StackWalk walk(profile.stacks, sampled_stacks);
  const UsersCode users(selection);
  const std::vector<Finding> findings = findProblems(RuleInput(selection, users));
  std::vector<html::MethodLine> linked;
  for (const Finding& finding : findings) {
    if (finding.place) linked.push_back({finding.place->method, finding.place->line});
  }
  const html::SpanSections spans(selections, users);
  for (const Place& place : spans.places()) linked.push_back({place.method, place.line});

  const std::vector<Overview> overviews = overviewsOf(selections, users);
  html::Page page;
  html::StackTable stacks(profile.stacks, std::move(walk), page);
  const html::CodeTable code(selections, stacks, page);
  html::Numbering<ThreadId> threads(profile.threads.size());
  html::Numbering<LabelSetId> label_sets(profile.labels.size());
  nlohmann::json report{
      {"start",
       std::chrono::floor<std::chrono::milliseconds>(profile.start().time_since_epoch()).count()},
      {"duration", profile.duration().count()},
      {"firstState", options.first_state},
      {"title", options.title},
      {"growsUpwards", options.grows_upwards},
      {"minWidth", options.min_width},
      {"filters", html::describeFilter(selection.filter())},
      {"kept", html::describeKeptTime(selection)},
      {"findings", html::describeFindings(findings, selections, stacks)},
      {"jit", html::describeJit(selections, stacks, linked)},
      {"usersCode", users.describe()},
      {"noticeableStacks", kNoticeableStacks},
      {"tellsCompilersApart", html::tellsCompilersApart(profile)},
      {"loadFacts", html::describeLoadFacts(selection)},
      {"pauseLimits", factsOfType(selection, kPauseType).limits.describe()},
      {"measuredCpu", html::describeMeasuredCpu(selection)}};
  for (const Selection& each : selections) {
    page.addBytes(fmt::format("samples-{}", report["events"].size()),
                  html::encodeSamples(each, users, threads, label_sets, stacks, code, spans));
    report["events"].push_back(html::describeEvent(each, stacks));
    const Overview& overview = overviews[report["events"].size() - 1];
    report["events"].back()["outline"] = html::describeOutline(overview, stacks);
    addLinkedLines(overview, linked);
  }
  spans.addTo(page, label_sets, stacks);
  report["labelSets"] = html::describeLabelSets(profile, label_sets.used());
  html::describeProcesses(selection, threads.used(), report);

  std::vector<const SourceFile*> files =
      html::addSources(selections, linked, sources, code, stacks, page);
  report["sourceWarnings"] =
      sources == nullptr ? nlohmann::json() : html::warningsJson(sources->warnings());
  const std::set<FrameId> classes = html::classFrames(selections);
  stacks.addNames(profile.stacks, profile.writtenNames(), classes, page);
  html::addFrameFacts(profile, users, classes, stacks, page);
  page.addJson("report", report);
  page.write(out);
  return files;
}

}  // namespace jloupe::tool
