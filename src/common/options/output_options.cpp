#include "common/options/output_options.h"

namespace jloupe {

const Format& OutputOptions::formatOf(std::string_view path, const Format& fallback) const {
  const Format* chosen = format != nullptr ? format : formatOfPath(path, false);
  return chosen != nullptr ? *chosen : fallback;
}

std::vector<std::string> OutputOptions::convertArguments(std::string_view path) const {
  const Format& chosen = formatOf(path, formatNamed("text"));
  std::vector<std::string> words;
  // The tool reads an extension itself, because only it knows what the recordings hold.
  if (format != nullptr || formatOfPath(path, false) == nullptr) {
    words = {"--format", std::string(chosen.name)};
  }
  if (chosen.takes_collapsed_options) {
    if (has_threads) words.emplace_back("--threads");
    if (has_kinds) words.emplace_back("--kinds");
    if (!weight.empty()) words.push_back("--weight=" + weight);
  }
  if (chosen.embeds_source) {
    // Nobody is there to be told which source files a page holds, and it is made to be passed on.
    words.emplace_back("--no-source");
    const char* flame = is_reversed ? "--open=inverted" : "--open=flame";
    words.emplace_back(opens_on_tree ? "--open=tree" : flame);
  }
  if (flat_rows) words.push_back("--flat=" + std::to_string(*flat_rows));
  if (trace_rows) words.push_back("--traces=" + std::to_string(*trace_rows));
  for (const std::string& glob : included) words.push_back("--include=" + glob);
  for (const std::string& glob : excluded) words.push_back("--exclude=" + glob);
  return words;
}

}  // namespace jloupe
