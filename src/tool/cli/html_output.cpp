#include "tool/cli/html_output.h"

#include <fmt/format.h>

#include <map>

#include "tool/cli/messages.h"
#include "tool/export/html/report_page.h"

namespace jloupe::tool {
namespace {

void sayEmbedded(std::span<const SourceFile* const> files) {
  constexpr std::size_t kMostNames = 8;
  std::map<std::string_view, std::vector<std::string_view>> by_place;
  for (const SourceFile* file : files) by_place[file->place].push_back(file->name);
  for (const auto& [place, names] : by_place) {
    const auto shown = std::span(names).first(std::min(names.size(), kMostNames));
    const std::size_t rest = names.size() - shown.size();
    say(fmt::format("Embedded parts of {} from {}. --no-source leaves them out.",
                    formatCount(names.size(), "source file"), place),
        fmt::format("{}{}", fmt::join(shown, ", "),
                    rest == 0 ? "" : fmt::format(" and {} more, which the overview lists.", rest)));
  }
}

}  // namespace

void writeHtmlWithSource(const Selection& selection, const SourceOptions& options, Output& out) {
  if (options.left_out) {
    writeHtml(selection, nullptr, options.first_state, out);
    return;
  }
  SourceFinder finder(selection.profile(), options.paths);
  sayEmbedded(writeHtml(selection, &finder, options.first_state, out));
  say(finder.warnings());
}

}  // namespace jloupe::tool
