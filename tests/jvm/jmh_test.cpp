#include <nlohmann/json.hpp>
#include <regex>

#include "jvm/harness/other_tools.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

const std::string kResults = "my results, kept";

class Jmh : public JvmTest {
 protected:
  // Later options replace these.
  [[nodiscard]] Outcome jmh(const std::string& benchmarks, const Words& options,
                            const Words& through = {}) const {
    Words defaults;
    for (const auto& [name, value] :
         {std::pair("-f", "1"), {"-wi", "1"}, {"-i", "2"}, {"-w", "200ms"}, {"-r", "200ms"}}) {
      if (std::ranges::count(options, name) == 0) defaults = defaults + Words{name, value};
    }
    return run(java({.program = Words{"org.openjdk.jmh.Main", benchmarks} + defaults + options,
                     .flags = {"-Djmh.ignoreLock=true", "-Djmh.blackhole.autoDetect=false",
                               "-XX:+UseSerialGC", "-cp",
                               "benchmarks:" JLOUPE_BUILD "/lib/jloupe-jmh.jar:" JLOUPE_PEERS
                               "/jmh-core.jar:" JLOUPE_PEERS "/jopt-simple.jar:" JLOUPE_PEERS
                               "/commons-math3.jar"},
                     .through = through}));
  }

  [[nodiscard]] Words onMac() const {
    return withXctrace(path("")) + Words{"JAVA_TOOL_OPTIONS=-Djloupe.jmh.xctrace=true"};
  }

  // Of the last benchmark that was run.
  [[nodiscard]] std::string resultsOf(const std::string& name) const {
    return kResults + "/" + namesIn(path(kResults)).back() + "/" + name;
  }

  [[nodiscard]] nlohmann::json secondaryResults() const {
    return nlohmann::json::parse(readFile(path("jmh-result.json"))).at(0).at("secondaryMetrics");
  }
};

std::vector<Setting> oldestAndUsualJdk() {
  std::vector<Setting> settings = without(oldestJdk(), onUsualJdk());
  settings.push_back({usualJdk()});
  return settings;
}

class JmhOnTwoJdks : public Jmh {};

JLOUPE_RUN_ON(Jmh, onUsualJdk(), allJdks());
JLOUPE_RUN_ON(JmhOnTwoJdks, oldestAndUsualJdk(), allJdks());

void expectOnlyMeasurement(const Samples& samples, const std::string& type = "subject.Subjects") {
  EXPECT_THAT(samples.in(type + ".quotients"), Not(IsEmpty()));
  EXPECT_THAT(samples.in(type + ".onlyInWarmUp"), IsEmpty());
  EXPECT_THAT(samples.in(type + "$Phases.prepareTrial"), IsEmpty());
}

TEST_P(Jmh, OnMacOsTheToolRecordsTheMeasurementWithXctrace) {
  if (!clockIsAvailable("perf-user") || !perfMayRecord(path("")))
    GTEST_SKIP() << "This machine refuses perf events.";
  const Outcome assembly =
      jmh("divide", {"-p", "divisor=7", "-prof", "jloupe.jmh.Asm:dir=" + kResults}, onMac())
          .orThrow();
  // JDK 8 and 11 print code only with hsdis.
  EXPECT_THAT(assembly.out, HasSubstr(jdk().version > 11 ? "idiv" : "hsdis"));
  expectOnlyMeasurement(samplesOf(resultsOf("asm/fork-1.jfr")));

  jmh("divide", {"-p", "divisor=7", "-rf", "json", "-prof", "jloupe.jmh.Norm"}, onMac()).orThrow();
  const nlohmann::json results = secondaryResults();
  EXPECT_EQ(results["CPI"]["score"], 2);
  EXPECT_EQ(results["branch-miss-ratio"]["score"], 0.05);
  // The stand-in counts one instruction in a microsecond.
  const double nanos = results.at("cpu-time").at("score");
  EXPECT_GT(nanos, 50'000);
  EXPECT_NEAR(results.at("INST_ALL").at("score").get<double>() * 1000 / nanos, 1, 0.001);
}

TEST_P(Jmh, OnMacOsNormFailsAndSaysWhyIfNothingIsCounted) {
  if (!clockIsAvailable("perf-user") || !perfMayRecord(path("")))
    GTEST_SKIP() << "This machine refuses perf events.";
  const Outcome outcome =
      jmh("divide", {"-wi", "0", "-i", "1", "-prof", "jloupe.jmh.Norm:events=cycles:u,task-clock"},
          onMac() + Words{"MAC=virtual", "TMPDIR=" + path("").string()});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("xctrace took no counters"), Not(HasSubstr("#/op"))));
}

TEST_P(Jmh, OnMacOsFlameHasCallers) {
  if (!clockIsAvailable("perf-user") || !perfMayRecord(path("")))
    GTEST_SKIP() << "This machine refuses perf events.";
  // Each method has a compiled frame of its own from its first call on.
  const std::string flags =
      "-Xcomp -XX:-TieredCompilation -XX:-Inline -XX:CompileCommand=compileonly,subject/*.*";
  jmh("divide", {"-wi", "0", "-jvmArgsAppend", flags, "-prof", "jloupe.jmh.Flame:dir=" + kResults},
      onMac())
      .orThrow();
  const Samples samples = samplesOf(resultsOf("flame")).in("subject.Subjects.quotients");
  EXPECT_GT(samples.in("subject.Subjects.divide").size(), samples.size() / 2);
}

// JMH 1.37 has no xctrace profilers, so the options of its main branch are listed here.
TEST_P(Jmh, EachOptionOfJmhsOwnProfilersIsKnown) {
  const auto optionsOf = [&](const std::string& profiler) {
    const Outcome outcome = jmh("divide", {"-prof", profiler + ":help"});
    const std::string help = outcome.out + outcome.err;
    const std::regex option("\n  (\\w+)=");
    return Words(std::sregex_token_iterator(help.begin(), help.end(), option, 1),
                 std::sregex_token_iterator());
  };
  const Words perfasm = optionsOf("perfasm");
  const Words perfnorm = optionsOf("perfnorm");
  ASSERT_THAT(perfasm, Contains("savePerfBinToFile"));
  ASSERT_THAT(perfnorm, Contains("useDefaultStat"));
  EXPECT_THAT(optionsOf("jloupe.jmh.Asm"),
              IsSupersetOf(perfasm + Words{"template", "instrument", "fixStartTime"}));
  EXPECT_THAT(optionsOf("jloupe.jmh.Norm"),
              IsSupersetOf(perfnorm + Words{"template", "fixStartTime"}));
}

TEST_P(Jmh, PerfasmsAndPerfnormsOptionsWork) {
  const Outcome outcome =
      jmh("divide",
          {"-rf", "json", "-prof",
           "jloupe.jmh.Asm:skipInterpreter;frequency=max;showCounts=norm;hotThr=0.01;"
           "saveLogTo=logs;savePerfToFile=stacks;savePerfBin;dir=" +
               kResults,
           "-prof", "jloupe.jmh.Norm:events=cpu-cycles:u,r01c2,task-clock;length=1"},
          preloading("fake_counters", {}))
          .orThrow();
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("skipInterpreter has no effect"),
                                 ContainsRegex("Saved the collapsed stacks to /[^\n]*/stacks\n")));
  const std::string log = readFile(path("logs/" + namesIn(path(kResults)).back() + ".log"));
  EXPECT_THAT(log, AllOf(HasSubstr("per operation"), HasSubstr("idiv")));
  EXPECT_THAT(readFile(path("stacks")), HasSubstr("subject.Subjects.quotients"));
  expectOnlyMeasurement(samplesOf(resultsOf("saved/all.jfr")));

  // Only the first of the two iterations is in the window.
  const nlohmann::json results = secondaryResults();
  EXPECT_EQ(results.at("cpu-time").at("rawData").at(0).size(), 1);
  EXPECT_EQ(results.at("cpu-time").at("score"), results.at("cpu-time").at("rawData").at(0).at(0));
  EXPECT_FALSE(results.contains("page-faults"));
  EXPECT_FALSE(results.contains("instructions"));
  EXPECT_EQ(results.contains("r01c2"), results.contains("cycles"));
  if (clockIsAvailable("perf-user") && outcome.out.find("seccomp") == std::string::npos) {
    EXPECT_GT(results.at("r01c2").at("score"), 0);
  }
}

TEST_P(Jmh, AFileThatCannotBeSavedDoesNotCostTheReport) {
  writeFile(path("taken"), "");
  EXPECT_THAT(jmh("divide", {"-wi", "0", "-i", "1", "-prof", "jloupe.jmh.Asm:saveLogTo=taken"})
                  .orThrow()
                  .out,
              AllOf(HasSubstr("Subjects.quotients"), HasSubstr("Cannot save the text to ")));
}

TEST_P(JmhOnTwoJdks, AllThreeProfilersTogetherCombineTheForksOfTheMeasurement) {
  const std::string dir = ":dir=" + kResults;
  const Outcome outcome =
      jmh("divide", {"-f", "2", "-t", "2", "-p", "divisor=a/b c", "-rf", "json", "-prof",
                     "jloupe.jmh.Asm" + dir, "-prof", "jloupe.jmh.Norm" + dir, "-prof",
                     "jloupe.jmh.Flame" + dir})
          .orThrow();
  EXPECT_THAT(outcome.out, AllOf(ContainsRegex("[0-9]% .* idiv"),
                                 HasSubstr("include each iteration's fixtures")));
  EXPECT_THAT(namesIn(path(resultsOf("asm"))), ElementsAre("fork-1.jfr", "fork-2.jfr"));
  expectOnlyMeasurement(samplesOf(resultsOf("asm")));
  expectOnlyMeasurement(samplesOf(resultsOf("flame")));
  EXPECT_THAT(readFile(path(resultsOf("flame/report.html"))), StartsWith("<!doctype html>"));

  const nlohmann::json results = secondaryResults();
  EXPECT_EQ(results.at("cpu-time").at("scoreUnit"), "ns/op");
  EXPECT_GT(results.at("cpu-time").at("score"), 50'000);
  EXPECT_TRUE(results.at("cpu-time").at("scoreError").is_number());
  for (const char* name : {"gc-time", "jit-time", "page-faults", "context-switches"}) {
    EXPECT_TRUE(results.at(name).at("score").is_number()) << name;
  }
  EXPECT_NE(results.contains("cycles"), outcome.out.find("Unavailable") != std::string::npos &&
                                            outcome.out.find(" cycles,") != std::string::npos);
}

TEST_P(JmhOnTwoJdks, WithNoWarmUpOrASingleShotTheTrialsSetUpIsAbsent) {
  for (const Words& mode : {Words{"-bm", "thrpt"}, Words{"-bm", "ss", "-bs", "100", "-f", "0"}}) {
    std::filesystem::remove_all(path(kResults));
    jmh("divide", mode + Words{"-wi", "0", "-i", "1", "-prof", "jloupe.jmh.Asm:dir=" + kResults})
        .orThrow();
    expectOnlyMeasurement(samplesOf(resultsOf("asm")));
  }
}

TEST_P(JmhOnTwoJdks, ABenchmarkThatThrowsLeavesTheNextItsProfile) {
  const Outcome outcome =
      jmh("broken|divide", {"-i", "1", "-prof", "jloupe.jmh.Flame:dir=" + kResults}).orThrow();
  EXPECT_THAT(outcome.out, HasSubstr("on purpose"));
  expectOnlyMeasurement(samplesOf(resultsOf("flame")));
}

TEST_P(Jmh, NormHasThePageFaultsOfAnOperation) {
  jmh("touchPages",
      {"-r", "300ms", "-rf", "json", "-prof", "jloupe.jmh.Norm", "-jvmArgsAppend", "-Xint"})
      .orThrow();
  const nlohmann::json faults = secondaryResults().at("page-faults");
  EXPECT_NEAR(faults.at("score").get<double>(), 500, 25);
  EXPECT_EQ(faults.at("scoreUnit"), "#/op");
}

TEST_P(Jmh, AProfilerExplainsItselfAndItsFailuresBeforeAnyBenchmarkRuns) {
  for (const auto& [option, text] : {std::pair("Asm:help", "hotThreshold=0.10"),
                                     {"Norm:events=cycels", "no event"},
                                     {"Flame:frequency=often", "frequency is a number"},
                                     {"Asm:events=cycles", "no hardware counter|does not let"}}) {
    const Outcome outcome = jmh("divide", {"-prof", std::string("jloupe.jmh.") + option},
                                preloading("fake_counters", {"FAKE_COUNTERS=none"}));
    EXPECT_THAT(outcome.out + outcome.err, ContainsRegex(std::string(text) + "|seccomp"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("Iteration")));
  }
}

TEST_P(JmhOnTwoJdks, JmhsOwnAsyncProfilerWritesAllItsOutputs) {
  const Outcome outcome =
      jmh("divide", {"-prof", "async:libPath=" + agent() +
                                  ";output=text,collapsed,flamegraph,tree,jfr;interval=1000000;"
                                  "threads=true;simple=true;cstack=no;title=T;dir=" +
                                  kResults})
          .orThrow();
  EXPECT_THAT(outcome.out, ContainsRegex("% +[0-9]+  Subjects"));
  EXPECT_THAT(namesIn(path(resultsOf(""))),
              ElementsAre("collapsed-cpu.csv", "flame-cpu-forward.html", "flame-cpu-reverse.html",
                          "jfr-cpu.jfr", "summary-cpu.txt", "tree-cpu.html"));
  expectOnlyMeasurement(samplesOf(resultsOf("jfr-cpu.jfr")));
  expectOnlyMeasurement(samplesOf(resultsOf("collapsed-cpu.csv")), "Subjects");
}

TEST_P(Jmh, JmhsOwnAsyncProfilerTakesEachEventAndOutputAlone) {
  for (const auto& [event, output, file] :
       {std::tuple<std::string, std::string, std::string>("event=wall", "collapsed",
                                                          "collapsed-wall.csv"),
        {"alloc=65536", "jfr", "jfr-alloc.jfr"},
        {"event=lock", "text", "summary-lock.txt"},
        {"event=cpu", "tree", "tree-cpu.html"},
        {"event=cpu", "flamegraph", "flame-cpu-reverse.html"}}) {
    if (jdk().version == 8 && event.starts_with("alloc")) continue;
    std::filesystem::remove_all(path(kResults));
    std::string options = "async:libPath=" + agent() + ";dir=" + kResults;
    options.append(";").append(event).append(";output=").append(output);
    jmh("allocateAndWait", {"-t", "2", "-wi", "0", "-i", "1", "-prof", options}).orThrow();
    EXPECT_THAT(readFile(path(resultsOf(file))),
                HasSubstr(file.ends_with("html") ? "<!doctype" : "allocateAndWait"))
        << file;
  }
}

}  // namespace
}  // namespace jloupe
