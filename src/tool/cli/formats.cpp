#include "tool/cli/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "tool/analysis/quality/warnings.h"
#include "tool/cli/lookup.h"
#include "tool/cli/messages.h"
#include "tool/export/html/report_page.h"
#include "tool/export/jfr/imported.h"
#include "tool/export/otlp.h"
#include "tool/export/output_file.h"
#include "tool/export/pprof.h"
#include "tool/import/jfr/rewriter.h"

namespace jloupe::tool {
namespace {

using Warnings = std::span<const Warning>;

void toCollapsed(const Conversion& conversion, Warnings /*warnings*/, Output& out) {
  writeCollapsed(conversion.selection, conversion.options, out);
}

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

void toHtml(const Conversion& conversion, Warnings /*warnings*/, Output& out) {
  const SourceOptions& options = conversion.source;
  if (options.left_out) {
    writeHtml(conversion.selection, nullptr, options.page, out);
    return;
  }
  SourceFinder finder(conversion.selection.profile(), options.paths);
  sayEmbedded(writeHtml(conversion.selection, &finder, options.page, out));
  say(finder.warnings());
}

void toText(const Conversion& conversion, Warnings warnings, Output& out) {
  writePlainText(conversion.selection, conversion.text, conversion.options, warnings, out);
}

void toPprof(const Conversion& conversion, Warnings warnings, Output& out) {
  writePprof(conversion.selection, warnings, out);
}

void toOtlp(const Conversion& conversion, Warnings warnings, Output& out) {
  writeOtlp(conversion.selection, warnings, out);
}

void toJipText(const Conversion& conversion, Warnings /*warnings*/, Output& out) {
  writeJipText(conversion.selection, conversion.jip, conversion.path, out);
}

void toJipXml(const Conversion& conversion, Warnings warnings, Output& out) {
  writeJipXml(conversion.selection, conversion.jip, conversion.path, warnings, out);
}

void toJfr(const Conversion& conversion, Warnings /*warnings*/, Output& out) {
  const Profile& profile = conversion.selection.profile();
  if (conversion.archive.empty()) return writeImportedAsJfr(conversion.selection, out);
  const Filter& filter = conversion.selection.filter();
  const SampleMatcher matches(profile, filter);
  const auto keep = [&](std::size_t track_index, std::size_t sample) {
    const Track& track = profile.tracks[track_index];
    return (filter.event.empty() || filter.event == track.event) && matches(track.samples[sample]);
  };
  const std::set<std::string> changed_types = jfr_import::rewrite(
      conversion.archive, profile, keep, [&](std::string_view chunk) { out.write(chunk); },
      filter.keeps_arguments ? jfr_import::Secrets::Keep : jfr_import::Secrets::Hide,
      conversion.beside);
  if (changed_types.empty()) return;
  say(fmt::format("Text that may be secret became *** in {}.", fmt::join(changed_types, ", ")),
      "`jloupe convert --keep-arguments` keeps it.");
}

struct FormatWriter {
  std::string_view format;
  void (*write)(const Conversion&, Warnings, Output&);
  Detail detail;
  Figures shows;                 // Decides its warnings.
  bool has_every_event = false;  // Unless the user names one.
  bool has_native_lines = false;
  Needs needs{};
};

constexpr auto kFormatWriters = std::to_array<FormatWriter>({
    {.format = "collapsed",
     .write = toCollapsed,
     .detail = Detail::Stacks,
     .shows = kStackFigures,
     .needs = {.lines = false, .instructions = false}},
    {.format = "html",
     .write = toHtml,
     .detail = Detail::Timeline,
     .shows = kEventFigures | Figures::Labels,
     .has_every_event = true,
     .has_native_lines = true},
    {.format = "pprof",
     .write = toPprof,
     .detail = Detail::Threads,
     .shows = kStackFigures | Figures::Labels,
     .has_every_event = true},
    {.format = "otlp",
     .write = toOtlp,
     .detail = Detail::Threads,
     .shows = kStackFigures | Figures::Labels,
     .has_every_event = true},
    {.format = "jfr",
     .write = toJfr,
     .detail = Detail::Samples,
     .shows = kEventFigures,
     .has_every_event = true},
    {.format = "text", .write = toText, .detail = Detail::Stacks, .shows = kStackFigures},
    {.format = "jip-text", .write = toJipText, .detail = Detail::Threads, .shows = kStackFigures},
    {.format = "jip-xml", .write = toJipXml, .detail = Detail::Threads, .shows = kStackFigures},
});
static_assert(std::ranges::equal(kFormatWriters, kFormats, {}, &FormatWriter::format,
                                 &Format::name),
              "Each format needs a writer, in the same order.");

const FormatWriter& writerOf(const Format& format) {
  return *std::ranges::find(kFormatWriters, format.name, &FormatWriter::format);
}

std::vector<Warning> warningsOf(const Format& format, const Conversion& conversion) {
  const Selection& selection = conversion.selection;
  const FormatWriter& writer = writerOf(format);
  const Figures shown = conversion.options.lines ? writer.shows | Figures::Lines : writer.shows;
  if (format.needs_calls) return warningsFor(selectJipCalls(selection), shown);
  std::vector<Selection> events =
      writer.has_every_event ? selectEveryEvent(selection) : std::vector{selection};
  // A page has dozens of JFR types that nobody asked for, and shows the warnings of each itself.
  while (events.size() > 1 && events.back().track().is_of_jfr_type) events.pop_back();
  std::vector<Warning> warnings =
      writer.has_every_event ? warningsFor(events, shown) : warningsFor(selection, shown);
  // A file of other events alone is worth converting.
  if (format.keeps_all_events) {
    std::erase_if(warnings, [](const Warning& warning) { return warning.code == "no-samples"; });
  }
  return warnings;
}

}  // namespace

Detail detailOf(const Format& format) {
  return writerOf(format).detail;
}

Needs needsOf(const Format& format) {
  return writerOf(format).needs;
}

bool hasNativeLines(const Format& format) {
  return writerOf(format).has_native_lines;
}

const Format& chooseFormat(std::string_view name, std::string_view path, bool has_calls) {
  const Format* chosen = path == "-" ? &kFormats.front() : formatOfPath(path, has_calls);
  if (!name.empty()) chosen = &lookUp<Format>(kFormats, name, "format");
  if (chosen == nullptr) {
    throw UsageError(fmt::format("this version has no format for the name \"{}\".", path),
                     fmt::format("The formats are: {}. Use one as the extension, or with --format.",
                                 namesIn<Format>(kFormats)));
  }
  if (chosen->is_binary && path == "-" && isatty(STDOUT_FILENO) == 1) {
    throw UsageError(fmt::format("{} is binary, and standard output is a terminal.", chosen->name),
                     "Redirect it, or name a file with -o.");
  }
  return *chosen;
}

void checkSourceOptions(const Format& format, const SourceOptions& options) {
  if (!format.embeds_source && !options.paths.empty()) {
    throw UsageError(fmt::format("--source is for HTML, and the output is {}.", format.name),
                     "Name a file that ends in .html with -o, or leave the option out.");
  }
}

std::vector<Warning> writeFile(const Format& format, const Conversion& conversion) {
  std::vector<Warning> warnings = warningsOf(format, conversion);
  OutputFile file(conversion.path, conversion.inputs);
  writerOf(format).write(conversion, warnings, file.output());
  file.commit();
  return warnings;
}

}  // namespace jloupe::tool
