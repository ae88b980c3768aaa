#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "common/options/agent_options.h"
#include "common/options/quantities.h"
#include "tool/cli/commands/record.h"
#include "tool/cli/commands/running_jvm.h"
#include "tool/cli/formats.h"
#include "tool/cli/syntax/commands.h"
#include "tool/cli/syntax/source_options.h"

namespace jloupe::tool {
namespace {

using namespace std::chrono_literals;

constexpr auto kClocks = std::to_array<Word>(
    {{nameOf(ClockChoice::Perf)}, {nameOf(ClockChoice::PerfUser)}, {nameOf(ClockChoice::Timer)}});

const std::vector<std::string>& checkedEvents(const std::vector<std::string>& names) {
  try {
    AgentOptions options;
    setEvents(options, fmt::to_string(fmt::join(names, "+")));
  } catch (const OptionError& error) {
    throw UsageError(std::string(error.what()) + ".");
  }
  return names;
}

std::uint64_t parseSizeOf(std::string_view option, const std::string& text) {
  try {
    return options::parseSize(text);
  } catch (const OptionError& error) {
    throw UsageError(fmt::format("{} needs a size, not \"{}\": {}.", option, text, error.what()));
  }
}

void addCallOptions(CLI::App& app, CallOptions& calls) {
  const auto addPatterns = [&](const char* name, std::vector<std::string>& patterns,
                               const char* help) {
    const auto store = [&patterns](const CLI::results_t& words) {
      for (const std::string& word : words) {
        for (const auto part : absl::StrSplit(word, ',', absl::SkipWhitespace())) {
          patterns.emplace_back(absl::StripAsciiWhitespace(part));
        }
      }
      return true;
    };
    app.add_option(name, store, help)->type_name("PATTERN")->take_all();
  };
  addPatterns("--calls-in", calls.included,
              "Count these classes or methods: all but the JDK's by default");
  addPatterns("--calls-skip", calls.excluded, "Do not count these");
  addPatterns("--loader", calls.loaders, "Count only in loaders of this class, superclass or name");
  app.add_flag("--count-allocations", calls.counts_allocations,
               "Count every object that those methods allocate");
  addValue(app, "--call-nodes", "N",
           fmt::format("The most nodes in the call trees: {} by default", calls.node_budget),
           [&calls](const auto& text) {
             calls.node_budget = parseNumber("--call-nodes", text, 1, CallOptions::kLargestBudget);
           });
  app.add_flag("--calls-in-loops", calls.changes_running_loops,
               "Count a class that is running a loop too. That loop stays slow until it ends");
}

void addSourceIntervals(CLI::App& app, RecordingOptions& options) {
  addValue(app, "--wall", "TIME", "Sample wall time too, at an interval of its own",
           [&options](const auto& text) {
             options.wall_interval = parseTime("--wall", text, {}, AgentOptions::kShortestInterval);
           });
  addValue(
      app, "--alloc", "SIZE", "Bytes between samples of alloc and live: 512k by default",
      [&options](const auto& text) { options.allocation_interval = parseSizeOf("--alloc", text); });
  addValue(app, "--lock", "TIME", "The shortest wait for a lock to record: 10us by default",
           [&options](const auto& text) {
             options.lock_threshold = text == "0" ? 0s : parseTime("--lock", text, {}, 0s);
           });
}

void addRecording(CLI::App& app, RecordingOptions& options) {
  addValue(app, "-d,--duration", "TIME", "Stop recording after this long. The program runs on",
           [&options](const auto& text) { options.duration = parseTime("-d", text, 1s, 1ms); });
  app.add_option_function<std::vector<std::string>>(
         "-e,--event", [&options](const auto& names) { options.events = checkedEvents(names); },
         "cpu (the default), wall, alloc, live, lock, calls, counts, or a perf event. Or several")
      ->type_name("EVENT")
      ->delimiter(',')
      ->allow_extra_args(false);
  addValue(app, "-i,--interval", "TIME",
           "CPU or wall time between samples: 10ms by default, 100us at least",
           [&options](const auto& text) {
             options.interval = parseTime("-i", text, {}, AgentOptions::kShortestInterval);
           });
  addValue(app, "--depth", "N",
           fmt::format("The most frames in a stack: {} by default", AgentOptions().max_depth),
           [&options](const auto& text) {
             options.depth = parseNumber("--depth", text, 1, AgentOptions::kLargestDepth);
           });
  addValue(
      app, "--clock", "CLOCK", namesIn<Word>(kClocks) + ". By default the best that works",
      [&options](const auto& text) { options.clock = lookUp<Word>(kClocks, text, "clock").name; });
  CLI::Option* limit = addValue(
      app, "--code-limit", "SIZE",
      fmt::format("The most machine code to keep: {}m by default",
                  AgentOptions().code_budget >> 20),
      [&options](const auto& text) { options.code_limit = parseSizeOf("--code-limit", text); });
  app.add_flag_callback(
         "--no-code", [&options] { options.code_limit = 0; },
         "Keep no machine code, so `annotate` shows no assembly")
      ->excludes(limit);
  app.add_flag(
      "--recompile", options.recompile,
      "Have a running JVM compile its old code again, for exact lines. It slows meanwhile");
  addSourceIntervals(app, options);
  app.add_flag("--live-gc", options.forces_collection,
               "End a recording of live objects with a full collection. It pauses the JVM");
  app.add_flag("--keep-arguments", options.keeps_arguments,
               "Keep the program's arguments and the values of properties, secrets included");
  app.add_flag("--counters", options.counts_events,
               "Also count page faults, switches and the CPU's events");
  addGlobs(app, "--thread", options.threads, "Record only the threads with such a name");
  addCallOptions(app, options.calls);
}

// The options from `first_of_agent` on mean nothing to xctrace.
void addXctrace(CLI::App& app, RecordCommand& command, std::size_t first_of_agent) {
  const std::vector<CLI::Option*> earlier = app.get_options();
  CLI::Option* xctrace = app.add_flag_callback(
      "--xctrace", [&command] { command.xctrace_template = "Time Profiler"; },
      "On macOS: have Instruments sample a java command, and not the agent");
  addValue(app, "--template", "NAME", "The template of Instruments: \"Time Profiler\" by default",
           [&command](const auto& name) { command.xctrace_template = name; })
      ->needs(xctrace);
  app.parse_complete_callback(
      [xctrace, of_agent = std::vector(
                    earlier.begin() + static_cast<std::ptrdiff_t>(first_of_agent), earlier.end())] {
        for (const CLI::Option* option : of_agent) {
          if (xctrace->empty() || option->empty() || option->get_name() == "--duration") continue;
          throw UsageError(
              fmt::format("{} is for the agent, which --xctrace does not use.", option->get_name()),
              "Leave it out. A --template of Instruments says what to sample.");
        }
      });
}

void describeRecord(CLI::App& app, RecordCommand& command) {
  app.add_option("-o,--output", command.output,
                 "profile.jfr by default. x.collapsed keeps x.jfr too")
      ->type_name("FILE");
  app.add_option("--format", command.format, namesIn(formats()) + ". By default from the extension")
      ->type_name("FORMAT");
  addSourceOptions(app, command.source);
  app.add_flag("-q,--quiet", command.is_quiet, "Print no summary");
  const std::size_t common_options = app.get_options().size();
  addRecording(app, command.recording);
  addValue(app, "--jip-properties", "FILE", "Select and report as a profile.properties of JIP says",
           [&command](const auto& path) {
             command.jip = readJipProperties(path, command.recording.calls);
           });
  addXctrace(app, command, common_options);
  app.add_option("TARGET", command.target,
                 "A running JVM's PID or main class, or after -- a program that is or starts JVMs")
      ->type_name("");
  app.footer(
      "Examples:\n"
      "  jloupe record -- java -jar app.jar\n"
      "  jloupe record -d 10s 4711\n"
      "  jloupe record -e calls --calls-in 'com.acme.*' -- eclipse\n"
      "  jloupe record -i 1ms -o test.jfr -- mvn test");
}

void addJvm(CLI::App& app, std::string& jvm) {
  app.add_option("PID", jvm, "A running JVM, or its main class")->type_name("")->required();
}

void describeStart(CLI::App& app, StartCommand& command) {
  app.add_option("-o,--output", command.output, "The JFR file: profile.jfr by default")
      ->type_name("FILE");
  addRecording(app, command.recording);
  addValue(app, "--jip-properties", "FILE", "Select as a profile.properties of JIP says",
           [&command](const auto& path) { readJipProperties(path, command.recording.calls); });
  addJvm(app, command.jvm);
}

void describeControl(CLI::App& app, ControlCommand& command) {
  addJvm(app, command.jvm);
}

}  // namespace

void addRecordCommand(CommandTable& table, std::vector<std::string> command) {
  RecordCommand record;
  record.command = std::move(command);
  table.add("record", "Record a running JVM, or each JVM that a command starts", describeRecord,
            std::move(record));
}

void addControlCommands(CommandTable& table) {
  using enum ControlCommand::Action;
  table.add<StartCommand>("start", "Start recording a running JVM, and return", describeStart);
  table.add("stop", "End a JVM's recording", describeControl, ControlCommand{Stop, ""});
  table.add("dump", "Bring a recording's file up to date", describeControl,
            ControlCommand{Dump, ""});
  table.add("status", "Say whether a JVM is being recorded", describeControl,
            ControlCommand{Status, ""});
}

}  // namespace jloupe::tool
