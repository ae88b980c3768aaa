#include "tool/cli/commands/diff.h"
#include "tool/cli/syntax/commands.h"

namespace jloupe::tool {
namespace {

constexpr auto kMeasures =
    std::to_array<Choice<Measure>>({{"time", Measure::Time}, {"share", Measure::Share}});

double parseFraction(std::string_view option, std::string_view percent, double most) {
  if (percent.ends_with('%')) percent.remove_suffix(1);
  return parseNumber(option, percent, 0.0, most) / 100;
}

void describeDiffOptions(CLI::App& app, DiffCommand& command) {
  app.add_option("--base", command.base, "The runs before the change: files or folders")
      ->type_name("FILE")
      ->required();
  app.add_option("--new", command.candidate, "The runs after it")->type_name("FILE")->required();
  addValue(app, "--fail-over", "PERCENT",
           "Exit with 3 if a method or the whole grew significantly, and by more than this",
           [&command](const auto& text) {
             command.fail_over = parseFraction("--fail-over", text, 100'000);
           });
  addValue(app, "--measure", "MEASURE",
           "time (the default) for runs that did the same work, else share",
           [&command](const auto& text) {
             command.measure = lookUp<Choice<Measure>>(kMeasures, text, "measure").value;
           });
  app.add_option("-o,--output", command.output, "A file: .html for a flame graph, .json or .txt")
      ->type_name("OUT");
  app.add_flag("--json", command.json, "Write JSON, with all rows");
  addGlobs(app, "--method", command.focus.methods, "Show and judge only these methods");
  addValue(app, "--min-share", "PERCENT", "Neither show nor judge smaller rows. 1 by default",
           [&command](const auto& text) {
             command.focus.min_share = parseFraction("--min-share", text, 100);
           });
  addValue(app, "--top", "N", "Show N rows of each table. 0 shows all",
           [&command](const auto& text) { command.top = parseNumber("--top", text, 0U, ~0U); });
  addFilter(app, command.filter);
  app.footer("Each file is one run. Record five a side, base and new in turn.");
}

}  // namespace

void addDiffCommand(CommandTable& table) {
  table.add<DiffCommand>("diff", "Compare runs, and tell changes from noise", describeDiffOptions);
}

}  // namespace jloupe::tool
