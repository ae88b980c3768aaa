#include "tool/export/html/diff_page.h"

#include <nlohmann/json.hpp>

#include "tool/export/diff_report.h"
#include "tool/export/html/stack_table.h"

namespace jloupe::tool {
namespace {

nlohmann::json changeForPage(const Change& change) {
  return {{"base", change.base},
          {"new", change.candidate},
          {"low", change.low},
          {"high", change.high},
          {"significant", change.isSignificant()}};
}

}  // namespace

void writeDiffHtml(const Diff& diff, Output& out) {
  std::vector<StackId> ids;
  ids.reserve(diff.stacks.size());
  for (const StackChange& change : diff.stacks) ids.push_back(change.stack);
  html::Page page;
  html::StackTable stacks(diff.names, ids, page);

  std::vector<double> base(stacks.size());
  std::vector<double> candidate(stacks.size());
  for (const StackChange& change : diff.stacks) {
    base[stacks.numberOf(change.stack)] += change.base;
    candidate[stacks.numberOf(change.stack)] += change.candidate;
  }
  auto methods = nlohmann::json::array();
  for (const MethodChange& row : diff.methods) {
    methods.push_back({{"method", stacks.numberOf(row.method)},
                       {"self", changeForPage(row.self)},
                       {"total", changeForPage(row.total)}});
  }
  auto lines = nlohmann::json::array();
  for (const LineChange& row : diff.lines) {
    lines.push_back({{"method", stacks.numberOf(row.method)},
                     {"line", row.line},
                     {"self", changeForPage(row.self)}});
  }

  stacks.addNames(page);
  page.addJson("diff", {{"event", diff.event},
                        {"unit", diff.measure == Measure::Share ? "share" : unitName(diff.unit)},
                        {"description", describeDiff(diff)},
                        {"warnings", html::warningsJson(diff.warnings)},
                        {"whole", changeForPage(diff.whole)},
                        {"base", base},
                        {"new", candidate},
                        {"methods", std::move(methods)},
                        {"lines", std::move(lines)}});
  page.write(out);
}

}  // namespace jloupe::tool
