#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <fstream>
#include <sstream>

#include "common/options/option_table.h"
#include "tool/attach/option_words.h"
#include "tool/profile/text.h"
#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

class RecordingFlags : public InFolder {
 protected:
  // What the agent makes of the flags, in a JVM that `record` starts.
  AgentOptions agentSees(const std::string& flags) {
    const std::string environment = shell("jloupe record " + flags + " -- env -0").out;
    std::map<std::string, std::string> variables;
    for (const auto entry : absl::StrSplit(environment, '\0')) {
      const std::pair<std::string, std::string> variable =
          absl::StrSplit(entry, absl::MaxSplits('=', 1));
      const auto& [name, value] = *variables.insert(variable).first;
      if (name.starts_with("JLOUPE_LABEL_")) setenv(name.c_str(), value.c_str(), 1);
    }
    EXPECT_LT(variables["JAVA_TOOL_OPTIONS"].size(), 1024) << "JDK 8 would ignore it";
    const std::string option = attach::splitOptions(variables["JAVA_TOOL_OPTIONS"]).at(1);
    const std::string words = option.substr(0, option.rfind(",file=%{"));
    return parseAgentOptions(words.substr(words.find(':') + 1));
  }
};

TEST_F(RecordingFlags, EachReachesTheAgent) {
  const AgentOptions options = agentSees(
      "-i 0.25ms -d 1.5 --depth 99 --clock perf-user --code-limit 1m --thread a,b --thread c "
      "--live-gc --keep-arguments --recompile");
  EXPECT_EQ(options.action, AgentOptions::Action::Start);
  EXPECT_EQ(options.interval, 250us);
  EXPECT_EQ(options.timeout, 1500ms);
  EXPECT_EQ(options.max_depth, 99);
  EXPECT_EQ(options.clock, ClockChoice::PerfUser);
  EXPECT_EQ(options.code_budget, 1 << 20);
  EXPECT_THAT(options.threads, ElementsAre("a?b", "c"));
  EXPECT_TRUE(options.forces_collection && options.keeps_arguments);
  EXPECT_FALSE(options.recompile);  // A JVM that starts has no old code.
  EXPECT_THAT(agentSees("--calls-in 'a.*, b' --calls-in c").calls.included,
              ElementsAre("a.*", "b", "c"));
}

TEST_F(RecordingFlags, ChooseEventsAndTheirSettings) {
  const std::vector<std::pair<std::string, Counts>> cases{
      {"", {{"cpu", 10'000'000}}},
      {"-e wall", {{"wall", 10'000'000}}},
      {"--wall 5ms -i 1ms", {{"cpu", 1'000'000}, {"wall", 5'000'000}}},
      {"-e lock -i 1ms", {{"lock", 10'000}}},
      {"-e alloc -i 1m", {{"alloc", 512 << 10}}},
      {"-e live --alloc 16k", {{"live", 16 << 10}}},
      {"-e live,alloc -e lock --alloc 2k --lock 0", {{"alloc", 2048}, {"live", 2048}, {"lock", 0}}},
      {"--counters", {{"cpu", 10'000'000}, {"counters", 0}}},
      {"--count-allocations", {{"calls", 0}}},
      {"-e counts --loader x", {{"counts", 0}}}};
  for (const auto& [flags, expected] : cases) {
    Counts settings;
    for (const auto& [kind, setting] : agentSees(flags).events)
      settings.emplace(kind->name, setting);
    EXPECT_EQ(settings, expected) << flags;
  }
}

TEST_F(RecordingFlags, ALabelHoldsAnyText) {
  const std::string text =
      "a,stop, \"b\" 'c' d=e\n100% %{HOME} %c \\ größe" + std::string(2000, 'x');
  write("../text", text);
  EXPECT_THAT(agentSees(R"sh(--label "my key=$(cat ../text)" --label e=)sh").labels,
              ElementsAre(Pair("my key", text), Pair("e", "")));
}

TEST_F(RecordingFlags, AMistakeIsNamedByItsFlag) {
  for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
           {"-i 1000000", "-i/--interval 1000000\": give a unit"},
           {"--lock 10", "--lock 10\": give a unit"},
           {"-d soon", "-d/--duration soon\": give a number with"},
           {"-d 1:30", "-d/--duration 1:30\": give a number with"},
           {"--depth 5,stop", "--depth 5,stop\": give a number from 1"},
           {"-e live --alloc 1", "--alloc 1\": give a size from 1k"},
           {"--thread ''", "--thread \": give a value"},
           {"--label a", "--label a\": give a key"},
           {"--label a=1 --label a=2", "--label a=2\": the key"},
           {"--label state=1", "Choose another key"},
           {"-e cpu --loader x", "need the event calls or counts"},
           {"--no-code --code-limit 1m", "excludes"}}) {
    for (const std::string& command : {"record " + flags + " -- true", "start " + flags + " 0"}) {
      const Outcome outcome = shell("jloupe " + command);
      EXPECT_EQ(outcome.status, 2) << command;
      EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
    }
  }
}

TEST_F(RecordingFlags, HelpAndTheManualHaveEachFlagAndEvent) {
  std::stringstream manual;
  for (const char* page : {"/commands.md", "/calls.md"}) {
    manual << std::ifstream(std::string(JLOUPE_PACKAGING "/../docs/reference") + page).rdbuf();
  }
  const std::string help = shell("jloupe start --help").out;
  for (const Option& option : optionTable()) {
    const Flag& flag = option.flag;
    if (flag.name.empty()) continue;
    EXPECT_THAT(help, HasSubstr(flag.help));
    EXPECT_THAT(manual.str(), HasSubstr(flag.letter != 0 ? std::string("`-") + flag.letter
                                                         : "`--" + std::string(flag.name)));
  }
  for (const EventKind& kind : eventKinds()) {
    if (!kind.can_be_chosen) continue;
    EXPECT_THAT(help, HasSubstr(kind.description));
  }
  EXPECT_THAT(help, AllOf(HasSubstr("512k by default"), HasSubstr("10us by default")));
}

class Extensions : public InFolder {
 protected:
  // With the arguments that the agent gives the tool for these options.
  std::string agentWrites(const std::string& recording, const std::string& words) {
    const AgentOptions options = parseAgentOptions(words);
    std::string command = "jloupe convert " + recording + " -o " + options.file;
    for (const std::string& word : options.output.convertArguments(options.file)) {
      command += " " + shellQuoted(word);
    }
    EXPECT_EQ(shell(command).status, 0) << command;
    return read(options.file);
  }

  std::string toolWrites(const std::string& arguments, const std::string& file) {
    EXPECT_EQ(shell("jloupe convert " + arguments + " -o " + file).status, 0) << arguments;
    return read(file);
  }

  const std::string calls_ = JLOUPE_PACKAGING "/../tests/release-0.1.0/calls.jfr.gz";
};

TEST_F(Extensions, EachMeansItsFormatToTheAgentAndTheToolInAnyCase) {
  write("samples", Chunk().sample(0, "main", "App.main").finish());
  for (const Format& format : kFormats) {
    const std::string input = format.needs_calls ? shellQuoted(calls_) : "samples";
    const std::string arguments =
        input + (format.embeds_source ? " --no-source --open flame --upwards" : "");
    for (const std::string_view extension : format.extensions) {
      if (extension.empty()) continue;
      const std::string lower = "out" + std::string(extension);
      for (const std::string& file : {lower, absl::AsciiStrToUpper(lower)}) {
        const std::string named =
            toolWrites(arguments + " --format " + std::string(format.name), file);
        EXPECT_TRUE(toolWrites(arguments, file) == named) << file;
        EXPECT_TRUE(agentWrites(input, "file=" + file) == named) << file;
      }
    }
  }
}

TEST_F(Extensions, AnAgentsWordOrAnUnknownExtensionGivesTextEvenOfCalls) {
  for (const char* words : {"flat,file=a.txt", "file=a.log"}) {
    EXPECT_THAT(agentWrites(shellQuoted(calls_), words), HasSubstr("--- Execution profile ---"));
  }
}

}  // namespace
}  // namespace jloupe::tool
