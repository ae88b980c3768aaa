// What the tool parses. A file that is accepted also goes through one of the commands, which its
// length chooses. Any exception but Failure is a finding.

#include <array>
#include <cstdlib>

#include "common/jvm/vm_statistics.h"
#include "common/os/text_parts.h"
#include "fuzz/target.h"
#include "tool/cli/commands/annotate.h"
#include "tool/cli/commands/convert.h"
#include "tool/cli/commands/monitoring.h"
#include "tool/cli/commands/report.h"
#include "tool/cli/formats.h"
#include "tool/code/library_file.h"
#include "tool/profile/errors.h"
#include "tool/push/export_settings.h"
#include "tool/push/verdict.h"

namespace jloupe::tool {
namespace {

template <typename Command>
void runOrRefuse(const Command& command) {
  try {
    run(command);
  } catch (const Failure&) {
    return;
  }
}

void runSomeCommand(const std::vector<std::string>& files, const std::vector<std::string>& code,
                    std::size_t choice) {
  const bool json = choice % 2 == 0;
  choice = choice / 2 % (views().size() + kFormats.size() + 4);
  if (choice < views().size()) {
    const std::string view(views()[choice].name);
    runOrRefuse(ReportCommand{.files = files, .code = code, .view = view, .json = json});
  } else if (choice -= views().size(); choice < kFormats.size()) {
    runOrRefuse(ConvertCommand{.files = files,
                               .code = code,
                               .output = "-",
                               .format = std::string(kFormats[choice].name),
                               .source = {.left_out = true}});
  } else {
    AnnotateCommand annotate{.files = files, .code = code, .json = json};
    if (choice % 2 == 0) annotate.options.methods = {"*"};
    runOrRefuse(annotate);
  }
}

// The seeds decide which importer this reaches.
void readSamples(std::string_view input) {
  runSomeCommand({fileWith(input)}, {}, input.size());
}

// The types and fields of the JDK's seed, which readSamples() leaves undecoded.
void readOtherEvents(std::string_view input) {
  const std::vector files = {fileWith(input)};
  ReportCommand report{.files = files, .view = "events", .json = input.size() % 2 == 0};
  report.filter.keeps_arguments = input.size() % 3 == 0;
  switch (input.size() % 5) {
    case 0: report.options.types = {"*"}; break;
    case 1: report.options.label_key = "customer"; break;
    case 2: report.options.label_key = "thread"; break;
    case 3:
      report.view = "labels";
      report.filter.event = "shop.Order";
      break;
    default:
      return runOrRefuse(ConvertCommand{
          .files = files, .output = "-", .format = "html", .source = {.left_out = true}});
  }
  runOrRefuse(report);
}

void readCode(std::string_view input) {
  if (input.size() % 3 == 0) {
    runOrRefuse(AnnotateCommand{.code = {fileWith(input)}, .json = input.size() % 2 == 0});
  } else {
    runSomeCommand({JLOUPE_SEEDS "/perf/generated.txt"}, {fileWith(input)}, input.size());
  }
}

void readCounters(std::string_view input) {
  statisticsOf(PerfData(input));
  runOrRefuse(CountersCommand{.source = fileWith(input),
                              .json = input.size() % 3 == 0,
                              .prometheus = input.size() % 3 == 1});
}

void readLibrary(std::string_view input) {
  LibraryFile file(fileWith(input));
  std::ignore = file.buildId();
  for (std::uint64_t address = 0; address < 0x2000; address += 0x50) {
    std::ignore = file.bytesAt(address, 64);
    std::ignore = file.nameAt(address);
  }
}

// The first part is the URL, and each further one a variable's value. A part may hold line ends.
void readPushSettings(std::string_view input) {
  std::vector<std::string_view> parts = partsOf(input, '|');
  constexpr auto kVariables = std::to_array<const char*>(
      {"OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT",
       "OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_PROTOCOL", "OTEL_EXPORTER_OTLP_TIMEOUT",
       "OTEL_EXPORTER_OTLP_COMPRESSION", "OTEL_RESOURCE_ATTRIBUTES", "OTEL_SERVICE_NAME"});
  parts.resize(kVariables.size() + 1);
  for (std::size_t i = 0; i < kVariables.size(); ++i) {
    setenv(kVariables[i], std::string(parts[i + 1]).c_str(), 1);
  }
  try {
    const auto settings = push::ExportSettings::read(std::string(parts[0]));
    if (settings.url.find_first_of("@? \r\n") != std::string::npos) std::abort();
    for (const auto& [name, value] : settings.headers) {
      if ((name + value).find_first_of("\r\n") != std::string::npos) std::abort();
    }
    std::ignore = settings.withoutSecrets(std::string(input));
  } catch (const UsageError&) {
    return;
  }
}

void readEndpointsAnswer(std::string_view input) {
  for (const long status : {0, 200, 301, 400, 401, 404, 413, 429, 500, 503}) {
    for (const bool is_protobuf : {false, true}) {
      push::verdictOn({.status = status, .body = std::string(input), .is_protobuf = is_protobuf});
    }
  }
}

}  // namespace

}  // namespace jloupe::tool

std::span<const jloupe::FuzzTarget> jloupe::fuzzTargets() {
  using namespace tool;
  static constexpr auto kTargets = std::to_array<FuzzTarget>({{"jfr", readSamples},
                                                              {"events", readOtherEvents},
                                                              {"xctrace", readSamples},
                                                              {"perf", readSamples},
                                                              {"collapsed", readSamples},
                                                              {"pprof", readSamples},
                                                              {"packed", readSamples},
                                                              {"assembly", readCode},
                                                              {"hsperfdata", readCounters},
                                                              {"library", readLibrary},
                                                              {"otel", readPushSettings},
                                                              {"answer", readEndpointsAnswer}});
  return kTargets;
}
