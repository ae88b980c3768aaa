#include "tool/analysis/tables/class_table.h"
#include "tool/export/views/parts.h"
#include "tool/export/views/writers.h"
#include "tool/profile/text.h"

namespace jloupe::tool {

std::string eventOfClasses(const Profile& profile) {
  const auto track = std::ranges::find_if(profile.tracks, &EventKind::hasClasses, &Track::kind);
  return track == profile.tracks.end() ? "" : track->event;
}

void classesText(const Selection& selection, const ViewOptions& options, Output& out) {
  std::vector<ClassRow> rows = classTable(selection);
  const std::size_t hidden = applyLimits(rows, textLimits(selection, options));
  const bool has_objects = !rows.empty() && rows.front().objects;
  const bool has_ages = selection.track().kind().is_snapshot;
  const auto cells = [&](const std::string& samples, const std::string& objects,
                         const std::string& mean_age, const std::string& greatest_age) {
    return fmt::format("{:>9}{}{}", samples, has_objects ? fmt::format("{:>12}", objects) : "",
                       has_ages ? fmt::format("{:>10}{:>10}", mean_age, greatest_age) : "");
  };
  writeHeadline(selection, out);
  out.print("{}\n", out.bold(amountHeading("Total") +
                             cells("Samples", "Objects", "Mean age", "Oldest") + "  Class"));
  for (const ClassRow& row : rows) {
    out.print("{}{}  {}\n", amountColumns(selection, row.tally.value),
              cells(std::to_string(row.tally.samples), std::to_string(row.objects.value_or(0)),
                    formatDuration(row.mean_age.value_or(Duration())),
                    formatDuration(row.greatest_age.value_or(Duration()))),
              printable(row.type));
  }
  writeHiddenRows(hidden, out);
}

void classesJson(const Selection& selection, const ViewOptions& options, JsonWriter& json) {
  std::vector<ClassRow> rows = classTable(selection);
  applyLimits(rows, jsonLimits(selection, options));
  json.objects("rows", rows, [&](const ClassRow& row) {
    json.member("class", row.type);
    json.member("total", row.tally.value);
    json.member("samples", row.tally.samples);
    json.member("objects", row.objects);
    json.member("mean_age", row.mean_age);
    json.member("greatest_age", row.greatest_age);
  });
}

}  // namespace jloupe::tool
