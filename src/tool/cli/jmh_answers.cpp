#include "tool/cli/jmh_answers.h"

#include <fmt/format.h>

#include "tool/analysis/tables/counter_table.h"
#include "tool/import/load.h"
#include "tool/profile/errors.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

std::string ratioLines() {
  std::string lines;
  for (const RatioRule& rule : ratioRules()) {
    lines += fmt::format("{}\t{}\t{}\t{}\n", rule.name, rule.unit, rule.part, rule.whole);
  }
  return lines;
}

std::string counterLines(const Profile& profile) {
  const CounterTable table = counterTable(Selection(profile, {}));
  std::string lines;
  for (const CounterRow& row : table.rows) {
    const char* unit = row.unit == Unit::Nanoseconds ? "ns" : "#";
    lines += fmt::format("{}\t{}\t{}\t1\n", printable(row.name), unit, row.value);
  }
  for (const RatioRow& row : table.ratios) {
    lines += fmt::format("{}\t{}\t{}\t0\n", printable(row.name), row.unit, row.value);
  }
  return lines;
}

}  // namespace

std::string answerJmh(std::span<const std::string> question) {
  if (question.size() == 1 && question[0] == "ratios") return ratioLines();
  if (question.size() == 2 && question[0] == "counters")  // Not an event.
    return counterLines(loadProfile(question.last(1)));
  if (question.size() == 2 && question[0] == "start") {
    const Instant start = loadProfile(question.last(1)).start();
    return fmt::format("start\t{}\n", start.time_since_epoch() / std::chrono::milliseconds(1));
  }
  throw UsageError("--for-jmh takes `ratios`, `counters FILE` or `start FILE`.",
                   "Use jloupe and jloupe-jmh.jar of the same release.");
}

}  // namespace jloupe::tool
