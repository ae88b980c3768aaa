#include <set>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

// The jar alone, with an empty folder for what it unpacks.
Launch apiStory(const std::filesystem::path& temporary, const std::string& story) {
  std::filesystem::create_directory(temporary);
  return {.program = {"UsesApi", story},
          .flags = {"-cp", "api:classes:" JLOUPE_BUILD "/lib/jloupe.jar",
                    "-Djava.io.tmpdir=" + temporary.string()},
          .through = {"env", "TMPDIR=" + temporary.string()}};
}

TEST_P(OnOldestAndNewestJdk, TheJarStartsResumesDumpsAndCleansUp) {
  const Outcome jvm = run(java(apiStory(path("a temp"), "resumes"))).orThrow();
  for (const char* file : {"while running.jfr", "a,b 100%.jfr"}) {
    const Samples samples = samplesOf(file);
    EXPECT_NEAR(samples.in("UsesApi.first").weight(), 100 * kMillisecond, 30 * kMillisecond);
    EXPECT_NEAR(samples.in("UsesApi.second").weight(), 100 * kMillisecond, 30 * kMillisecond);
    EXPECT_THAT(samples.in("UsesApi.between"), IsEmpty());
  }
  EXPECT_EQ(jvm.fact("stopped"), samplesOf("a,b 100%.jfr").size());
  EXPECT_THAT(jvm.fact("running"), AllOf(Gt(0), Lt(jvm.fact("stopped"))));
  EXPECT_THAT(jvm.out, AllOf(ContainsRegex(R"(\[main tid=.*UsesApi.second)"),
                             Not(HasSubstr("UsesApi.first"))));
  EXPECT_EQ(jvm.fact("early"), 0);
  EXPECT_THAT(readFile(path("closed.html")), StartsWith("<!doctype html>"));
  EXPECT_THAT(namesIn(path("a temp")), IsEmpty());
}

TEST_P(OnOneJdk, TheJarJoinsAnAgentThatIsLoadedAndWorksFromTwoLoaders) {
  const Outcome jvm = run(javaWithAgent(apiStory(path("temp"), "joins"))).orThrow();
  EXPECT_THAT(jvm.out, HasSubstr("IllegalStateException Profiler already started"));
  EXPECT_THAT(samplesOf("joined.collapsed").in("UsesApi.first"), Not(IsEmpty()));

  for (const Words& home : {Words{}, Words{"-Djloupe.home=" + path("").string()}}) {
    std::filesystem::remove(path("profile.jfr"));
    Launch launch = apiStory(path("temp"), "sharesWithAnotherLoader");
    launch.flags = launch.flags + home;
    run(java(launch)).orThrow();
    EXPECT_THAT(samplesOf("profile.jfr").in("UsesApi.first"), Not(IsEmpty()));
  }
}

TEST_P(OnOneJdk, EachMistakeThrowsItsOwnException) {
  Launch launch = apiStory(path("temp"), "makesMistakes");
  launch.flags.emplace_back("-Xcheck:jni");
  Outcome jvm = run(java(launch)).orThrow();
  jvm.out = afterLauncher(jvm.out);
  EXPECT_THAT(jvm.out, Not(HasSubstr("WARNING")));
  for (const char* line :
       {"^stop: IllegalStateException", "\ndump: IllegalStateException",
        "nonsense: IllegalArgumentException", "proc: IllegalArgumentException[^\n]*\"proc\"",
        "x.jfr: IOException", "status: Profiler is not active",
        "start: Profiling started\nstart: IllegalStateException", "x.html: IOException",
        "stop: OK\nstop: IllegalStateException"}) {
    EXPECT_THAT(jvm.out, ContainsRegex(line));
  }
  EXPECT_THAT(jvm.out, ContainsRegex("stop: IOException [^\n]*no-calls.xml was not written[^\n]*\n"
                                     "status: Profiler is not active"));
}

TEST_P(OnOneJdk, CallsFromManyThreadsAtOnceThrowOrSucceed) {
  const Outcome jvm = run(java(apiStory(path("temp"), "crowds"))).orThrow();
  EXPECT_THAT(linesStartingWith(jvm.out, "finished"), SizeIs(8));
  EXPECT_THAT(linesStartingWith(jvm.out, "unexpected"), IsEmpty());
}

TEST_P(OnOneJdk, AsyncProfilersOwnClassWorksWithThePathOrALoadedAgent) {
  const Words classes{"-cp", "api:classes:" JLOUPE_PEERS "/async-profiler.jar"};
  for (const Launch& launch : {Launch{.program = {"UsesAsyncProfiler", agent()}, .flags = classes},
                               Launch{.program = {"UsesAsyncProfiler"},
                               .flags = classes + Words{"-agentpath:" + agent()}}}) {
    const Outcome jvm = run(java(launch)).orThrow();
    EXPECT_THAT(jvm.out, AllOf(ContainsRegex("version 4.*jloupe"),
                               HasSubstr("UsesAsyncProfiler.main;Spin.spin"),
                               HasSubstr("percent  samples  top"), HasSubstr("  [ 0] ")));
    EXPECT_GT(jvm.fact("samples"), 10);
    EXPECT_GT(jvm.fact("otlp"), 100);
  }
}

TEST_P(OnOldestAndNewestJdk, AClassWithSomeOfTheNativesFiltersThreadsAndNullIsTheCaller) {
  run(java({.program = {"ShadedProfiler", agent()}})).orThrow();
  for (const char* event : {"cpu", "wall"}) {
    const Samples samples = samplesOf("profile.jfr", event);
    std::set<std::string> threads;
    for (const ReportedSample& sample : samples) threads.insert(sample.thread);
    EXPECT_THAT(threads,
                ElementsAre("by handle 0", "by handle 1", "by handle 2", "by handle 3", "by null"));
    EXPECT_THAT(samples.in("ChosenThreads.unwanted"), IsEmpty());
  }
}

TEST_P(Once, AsyncProfilersOptionStringsGiveItsOutputs) {
  const auto outputOf = [&](const std::string& options, const std::string& file) {
    run(java({.program = {"Spin", "100"},
              .flags = {"-agentpath:" + agent() + "=" + options + ",file=" + file}}))
        .orThrow();
    return readFile(path(file));
  };
  EXPECT_THAT(
      outputOf("start,event=itimer,interval=4000000,cstack=fp,loglevel=warn,quiet", "a.txt"),
      HasSubstr("--- Execution profile ---"));
  EXPECT_THAT(
      linesOf(outputOf("start,collapsed,threads,total,dot,include=*/ThreadImpl.*,include=Spin.*",
                       "b.csv")),
      Contains(MatchesRegex(R"(\[main tid=[0-9]+\];Spin.main;Spin.spin;.* [0-9]{7,})")));
}

TEST_P(OnOneJdk, RecordedCountersGiveTotalsAndRatios) {
  const Outcome jvm = run(Words{tool(), "record", "--counters", "--"} +
                          java({.program = {"Spin", "50"}, .through = preloading("fake_counters")}))
                          .orThrow();
  const std::string counters =
      run({tool(), "report", "--view", "counters", "--ops", "1000", "--json"}).orThrow().out;
  EXPECT_THAT(counters,
              ContainsRegex(R"("counter":"page-faults","unit":"events","total":[1-9][0-9]{2})"));
  if (!clockIsAvailable("perf-user"))
    GTEST_SKIP() << "the stand-in for the counters needs perf events";
  // Each stand-in counts nanoseconds.
  EXPECT_THAT(counters, ContainsRegex(R"("CPI":(0\.[89]|1\.[01]|1,))"));
}

}  // namespace
}  // namespace jloupe
