#include "tool/export/views/jvm/memory_parts.h"
#include "tool/export/views/parts.h"
#include "tool/export/views/writers.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

std::string sizeCell(MemoryUse::Bytes bytes) {
  return fmt::format("{:>10}", bytes ? formatValue(*bytes, Unit::Bytes) : "-");
}

std::string changeCell(MemoryUse::Bytes from, MemoryUse::Bytes to) {
  if (!from || !to) return sizeCell(std::nullopt);
  return fmt::format("{:>10}",
                     (*to < *from ? "-" : "+") + formatValue(std::abs(*to - *from), Unit::Bytes));
}

void writeMemoryCourse(const MemoryCourse& course, Instant origin, std::size_t most_rows,
                       Output& out) {
  const std::vector<MemoryReading> readings =
      course.wholeReadings(std::max<std::size_t>(most_rows, 2));
  const MemoryUse& first = readings.front().use;
  const MemoryUse& last = readings.back().use;
  const Jvm jvm = course.recording->jvm.value_or(Jvm{});
  out.print(
      "Resident memory of {} (pid {}), {}\n\n", printable(jvm.main_class), jvm.pid,
      last.limit ? "with a limit of " + formatValue(*last.limit, Unit::Bytes) : "with no limit");
  std::string heading = fmt::format("{:>8}{:>10}", "Time", "resident");
  for (const MemoryPart& part : kMemoryParts) heading += fmt::format("{:>10}", part.column);
  out.print("{}\n", out.bold(heading));
  for (const auto& [time, use] : readings) {
    out.print("{:>6.1f} s{}", std::chrono::duration<double>(time - origin).count(),
              sizeCell(use.resident));
    for (const MemoryPart& part : kMemoryParts) out.write(sizeCell(part.of(use)));
    out.write("\n");
  }
  out.print("{:>8}{}", "Change", changeCell(first.resident, last.resident));
  for (const MemoryPart& part : kMemoryParts) out.write(changeCell(part.of(first), part.of(last)));
  out.write("\n\n");
}

void writeHeld(const Selection& blocks, const ViewOptions& options, Output& out) {
  constexpr std::size_t kUsualRows = 10;
  const Stacks& stacks = blocks.profile().stacks;
  std::vector<HeldRow> rows = heldTable(blocks, UsersCode(blocks));
  const std::size_t hidden = applyLimits(rows, textLimits(blocks, options, kUsualRows));
  writeHeadline(blocks, out);
  if (rows.empty()) return;
  out.print("{}\n", out.bold(fmt::format("{} {:>9} {:>8}  Line, and who called the allocator",
                                         amountHeading("Held"), "Mean age", "Oldest")));
  for (const HeldRow& row : rows) {
    const Frame& place = stacks[row.place];
    out.print("{} {:>9} {:>8}  {}{}\n", amountColumns(blocks, row.tally.value),
              formatDuration(row.mean_age), formatDuration(row.greatest_age),
              shortPlaceName(stacks, place.method, place.line),
              row.place == row.caller
                  ? ""
                  : "  " + out.faint(shortPlaceName(stacks, stacks[row.caller].method)));
  }
  writeHiddenRows(hidden, out);
}

}  // namespace

void memoryText(const Selection& selection, const ViewOptions& options, Output& out) {
  constexpr std::size_t kUsualReadings = 8;
  const std::vector<MemoryCourse> courses = memoryCourses(selection);
  for (const MemoryCourse& course : courses) {
    writeMemoryCourse(course, selection.profile().start(),
                      textLimits(selection, options, kUsualReadings).most_rows, out);
  }
  writeWrapped(courses.empty()
                   ? "The recording has no readings of resident memory. `jloupe record` takes them."
                   : "The rest is what malloc holds for the JVM and for libraries, the collector's "
                     "tables, and any part that is shown as -.",
               2, out);
  out.write("\n");
  if (const std::optional<Selection> blocks = selection.beside(kNativeLiveEvent))
    return writeHeld(*blocks, options, out);
  writeWrapped("To see who allocates native memory and does not free it, record with -e nativemem.",
               2, out);
}

void memoryJson(const Selection& selection, const ViewOptions& options, JsonWriter& json) {
  const Profile& profile = selection.profile();
  json.key("readings").array([&] {
    for (const MemoryCourse& course : memoryCourses(selection)) {
      for (const MemoryReading& reading : course.readings) {
        json.object([&] {
          json.member("time", reading.time - profile.start());
          json.member("pid", processOf(*course.recording).first);
          writeMemoryUse(reading.use, json);
        });
      }
    }
  });
  const std::optional<Selection> blocks = selection.beside(kNativeLiveEvent);
  std::vector<HeldRow> rows;
  if (blocks) {
    rows = heldTable(*blocks, UsersCode(*blocks));
    applyLimits(rows, jsonLimits(*blocks, options));
  }
  json.member("total", blocks ? std::optional(blocks->total().value) : std::nullopt);
  json.objects("rows", rows, [&](const HeldRow& row) {
    json.member("method", profile.stacks.nameOf(row.place));
    json.member("line", profile.stacks[row.place].line);
    json.member("caller", profile.stacks.nameOf(row.caller));
    json.member("total", row.tally.value);
    json.member("samples", row.tally.samples);
    json.member("mean_age", row.mean_age);
    json.member("greatest_age", row.greatest_age);
  });
}

}  // namespace jloupe::tool
