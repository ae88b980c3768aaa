#include "common/options/output_options.h"

#include <algorithm>
#include <array>

namespace jloupe {
namespace {

struct OutputRow {
  OutputOptions::Format format;
  std::string_view extension;
  const char* tool_format;
};

using enum OutputOptions::Format;

constexpr auto kOutputRows = std::to_array<OutputRow>({
    {Jfr, ".jfr", "jfr"},
    {Collapsed, ".collapsed", "collapsed"},
    {Collapsed, ".folded", "collapsed"},
    {FlameGraph, ".html", "html"},
    {Tree, ".html", "html"},
    {Text, ".txt", "text"},
    {Otlp, ".otlp", "otlp"},
});

const OutputRow& outputRowOf(OutputOptions::Format format) {
  const auto* row = std::ranges::find(kOutputRows, format, &OutputRow::format);
  return row == kOutputRows.end() ? kOutputRows.front() : *row;
}

}  // namespace

OutputOptions::Format OutputOptions::formatOf(std::string_view path, Format fallback) const {
  if (format != ByExtension) return format;
  for (const OutputRow& row : kOutputRows) {
    if (path.ends_with(row.extension)) return row.format;
  }
  return fallback;
}

std::vector<std::string> OutputOptions::convertArguments(Format chosen) const {
  std::vector<std::string> words{"--format", outputRowOf(chosen).tool_format};
  if (chosen == Collapsed) {
    if (has_threads) words.emplace_back("--threads");
    if (has_kinds) words.emplace_back("--kinds");
    if (!weight.empty()) words.push_back("--weight=" + weight);
  }
  // Nobody is there to be told which source files a page holds, and it is made to be passed on.
  if (chosen == FlameGraph || chosen == Tree) words.emplace_back("--no-source");
  if (chosen == FlameGraph) words.emplace_back(is_reversed ? "--open=inverted" : "--open=flame");
  if (chosen == Tree) words.emplace_back("--open=tree");
  if (chosen == Text && flat_rows) words.push_back("--flat=" + std::to_string(*flat_rows));
  if (chosen == Text && trace_rows) words.push_back("--traces=" + std::to_string(*trace_rows));
  for (const std::string& glob : included) words.push_back("--include=" + glob);
  for (const std::string& glob : excluded) words.push_back("--exclude=" + glob);
  return words;
}

std::string_view extensionOf(OutputOptions::Format format) {
  return outputRowOf(format).extension;
}

}  // namespace jloupe
