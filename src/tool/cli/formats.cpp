#include "tool/cli/formats.h"

#include <fmt/format.h>
#include <unistd.h>

#include "tool/cli/lookup.h"
#include "tool/cli/messages.h"
#include "tool/export/jfr/imported.h"
#include "tool/export/otlp.h"
#include "tool/export/output_file.h"
#include "tool/export/pprof.h"
#include "tool/import/jfr/rewriter.h"

namespace jloupe::tool {
namespace {

void toCollapsed(const Conversion& conversion, Output& out) {
  writeCollapsed(conversion.selection, conversion.options, out);
}

void toHtml(const Conversion& conversion, Output& out) {
  writeHtmlWithSource(conversion.selection, conversion.source, out);
}

void toText(const Conversion& conversion, Output& out) {
  writePlainText(conversion.selection, conversion.text, out);
}

void toPprof(const Conversion& conversion, Output& out) {
  writePprof(conversion.selection, out);
}

void toOtlp(const Conversion& conversion, Output& out) {
  writeOtlp(conversion.selection, out);
}

void toJipText(const Conversion& conversion, Output& out) {
  writeJipText(conversion.selection, conversion.jip, conversion.path, out);
}

void toJipXml(const Conversion& conversion, Output& out) {
  writeJipXml(conversion.selection, conversion.jip, conversion.path, out);
}

void toJfr(const Conversion& conversion, Output& out) {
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
      filter.keeps_arguments ? jfr_import::Secrets::Keep : jfr_import::Secrets::Hide);
  if (changed_types.empty()) return;
  say(fmt::format("Text that may be secret became *** in {}.", fmt::join(changed_types, ", ")),
      "`jloupe convert --keep-arguments` keeps it.");
}

}  // namespace

std::span<const Format> formats() {
  static constexpr auto kFormats = std::to_array<Format>({
      {.name = "collapsed",
       .description = "a line per stack, for flame graph tools",
       .extensions = {".collapsed", ".folded"},
       .write = toCollapsed,
       .detail = Detail::Stacks,
       .takes_collapsed_options = true},
      {.name = "html",
       .description = "a report in one file, from flame graph to instruction",
       .extensions = {".html", ".htm"},
       .write = toHtml,
       .detail = Detail::Timeline,
       .embeds_source = true},
      {.name = "pprof",
       .description = "gzipped protobuf (.pb.gz), for go tool pprof",
       .extensions = {".pb.gz", ".pprof"},
       .write = toPprof,
       .detail = Detail::Threads,
       .is_binary = true},
      {.name = "otlp",
       .description = "OpenTelemetry profiles, as protobuf",
       .extensions = {".otlp", ".pb"},
       .write = toOtlp,
       .detail = Detail::Threads,
       .is_binary = true},
      {.name = "jfr",
       .description = "repaired or merged, for any JFR reader",
       .extensions = {".jfr"},
       .write = toJfr,
       .is_binary = true,
       .keeps_all_events = true},
      {.name = "text",
       .description = "the heaviest stacks and methods, as async-profiler lists them",
       .extensions = {},
       .write = toText,
       .detail = Detail::Stacks},
      {.name = "jip-text",
       .description = "exact calls, as the Java Interactive Profiler prints them (.txt)",
       .extensions = {".txt"},
       .write = toJipText,
       .detail = Detail::Threads,
       .needs_calls = true},
      {.name = "jip-xml",
       .description = "exact calls, in its XML (.xml)",
       .extensions = {".xml"},
       .write = toJipXml,
       .detail = Detail::Threads,
       .needs_calls = true},
  });
  return kFormats;
}

const Format& chooseFormat(std::string_view name, std::string_view path) {
  const Format* chosen = nullptr;
  if (!name.empty()) {
    chosen = &lookUp(formats(), name, "format");
  } else if (path == "-") {
    chosen = &formats().front();
  }
  for (const Format& format : formats()) {
    for (const std::string_view extension : format.extensions) {
      if (chosen == nullptr && !extension.empty() && path.ends_with(extension)) chosen = &format;
    }
  }
  if (chosen == nullptr) {
    throw UsageError(fmt::format("this version has no format for the name \"{}\".", path),
                     fmt::format("The formats are: {}. Use one as the extension, or with --format.",
                                 namesIn(formats())));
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

void writeFile(const Format& format, const Conversion& conversion) {
  OutputFile file(conversion.path, conversion.inputs);
  format.write(conversion, file.output());
  file.commit();
}

}  // namespace jloupe::tool
