#include "tool/export/html/diff_page.h"

#include <nlohmann/json.hpp>

#include "tool/analysis/diff/blame.h"
#include "tool/export/html/stack_table.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

nlohmann::json changeForPage(const Change& change, bool is_shown) {
  return {{"base", change.base},
          {"new", change.candidate},
          {"low", change.low},
          {"high", change.high},
          {"significant", change.isSignificant()},
          {"shown", is_shown}};
}

nlohmann::json filesForPage(const DiffSide& side) {
  auto names = nlohmann::json::array();
  for (const std::string& file : side.files) names.push_back(toUtf8(file));
  return names;
}

}  // namespace

void writeDiffHtml(const DiffReport& report, Output& out) {
  const Diff& diff = report.diff;
  const auto changeOf = [&](MethodId method, const Change& change) {
    return changeForPage(change, report.focus.shows(diff, method, change));
  };
  std::vector<StackId> ids;
  ids.reserve(diff.stacks.size());
  for (const StackChange& change : diff.stacks) ids.push_back(change.stack);
  html::Page page;
  html::StackTable stacks(diff.names, html::StackWalk(diff.names, ids), page);

  std::vector<double> base(stacks.size());
  std::vector<double> candidate(stacks.size());
  for (const StackChange& change : diff.stacks) {
    base[stacks.numberOf(change.stack)] += change.base;
    candidate[stacks.numberOf(change.stack)] += change.candidate;
  }
  auto methods = nlohmann::json::array();
  for (const MethodChange& row : diff.methods) {
    methods.push_back({{"method", stacks.numberOf(row.method)},
                       {"self", changeOf(row.method, row.self)},
                       {"total", changeOf(row.method, row.total)}});
  }
  auto lines = nlohmann::json::array();
  for (const LineChange& row : diff.lines) {
    lines.push_back({{"method", stacks.numberOf(row.method)},
                     {"line", row.line},
                     {"self", changeOf(row.method, row.self)}});
  }
  auto largest = nlohmann::json::array();
  for (const auto& [method, callee, change] : largestChanges(diff, report.focus)) {
    largest.push_back({{"method", diff.names[method]},
                       {"callee", callee ? diff.names[*callee] : ""},
                       {"base", change.base},
                       {"new", change.candidate}});
  }

  stacks.addNames(diff.names, diff.names.methods(), {}, page);
  page.addJson(
      "diff",
      {{"event", diff.event},
       {"unit", diff.measure == Measure::Share ? "share" : unitName(diff.unit)},
       {"description", describeDiff(diff)},
       {"warnings", html::warningsJson(diff.warnings)},
       {"whole", changeForPage(diff.whole, true)},
       {"verdict", verdictName(report.gate.verdict)},
       {"reason", describeVerdict(diff, report.gate)},
       {"files", {{"base", filesForPage(diff.base)}, {"new", filesForPage(diff.candidate)}}},
       {"largest", std::move(largest)},
       {"base", base},
       {"new", candidate},
       {"methods", std::move(methods)},
       {"lines", std::move(lines)}});
  page.write(out);
}

}  // namespace jloupe::tool
