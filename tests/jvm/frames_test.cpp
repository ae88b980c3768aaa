// What a stack shows: which threads, which frames, under which names.

#include <algorithm>
#include <regex>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

Samples withFrameStarting(const Samples& samples, const std::string& prefix) {
  return samples.where([&](const ReportedSample& sample) {
    return std::ranges::any_of(sample.stack,
                               [&](const auto& frame) { return frame.starts_with(prefix); });
  });
}

// The thread runs native code before and after `Thread.run`, so its first and last samples are
// spared.
void expectWholeStacks(const Samples& thread) {
  const auto is_whole = [](const ReportedSample& sample) {
    return sample.stack.front() == "java.lang.Thread.run";
  };
  const Samples whole = thread.where(is_whole);
  ASSERT_THAT(whole, SizeIs(testing::Gt(50))) << thread.describe();
  const Samples cut = thread.where([&](const ReportedSample& sample) {
    return !is_whole(sample) && sample.time > whole.front().time &&
           sample.time < whole.back().time && sample.stack.front() != "[system time, not sampled]";
  });
  EXPECT_LE(cut.size(), mostBrokenAmong(whole.size())) << cut.describe();
  EXPECT_EQ(withFrameStarting(cut, "[broken: ").size(), cut.size()) << cut.describe();
}

// ClassChurn's class and method carry the same number, and the numbers only rise.
void expectTrueNamesUnderChurn(const Recorded& recorded) {
  ASSERT_GT(recorded.jvm.fact("unloaded"), 20);
  const Samples running = recorded.samples.in("ClassChurn.run");
  const std::regex victim(R"(Victim(\d{5})\.(work\1|applyAsLong|<init>))");
  std::string latest;
  std::size_t named = 0;
  for (const ReportedSample& sample : running) {
    const std::string frame = sample.stack.size() > 2 ? sample.stack[2] : "";
    if (!frame.starts_with("Victim")) continue;
    ++named;
    const std::string number = frame.substr(6, 5);
    ASSERT_GE(number, latest) << sample.text();
    latest = number;
    for (const std::string& name : sample.stack) {
      if (!name.starts_with("Victim")) continue;
      ASSERT_TRUE(std::regex_match(name, victim) && name.substr(6, 5) == number) << sample.text();
    }
  }
  // The share of the system call that reads the clock depends on the machine and the user's clock.
  EXPECT_GT(named, (running.size() - running.in("Cpu.now").size()) * 3 / 4) << running.describe();
  EXPECT_GT(std::stoi("0" + latest), recorded.jvm.fact("classes") - 10);
}

TEST_P(OnOldestAndNewestJdk, GcAndJitThreadsAreSampledWithDemangledNames) {
  if (run({"readelf", "--sections", jdk().libjvm()}).orThrow().out.find(".symtab") ==
      std::string::npos) {
    GTEST_SKIP() << "this JDK's libjvm.so is stripped";
  }
  const Samples samples =
      record({.program = {"Garbage"}, .options = "interval=1ms", .flags = {"-XX:+UseParallelGC"}})
          .samples;
  const auto has_role = [](const char* role) {
    return testing::Field(&ReportedSample::role, role);
  };
  EXPECT_THAT(samples.in("CompileBroker::compiler_thread_loop").in("Compile::Optimize"),
              AllOf(Not(IsEmpty()), Each(has_role("jit"))))
      << samples.describe();
  EXPECT_THAT(withFrameStarting(samples, "ParCompactionManager::"), Contains(has_role("gc")))
      << samples.describe();
  EXPECT_THAT(withFrameStarting(samples, "_Z").describe(), IsEmpty());
}

TEST_P(Once, OnJdk8ThreadsWithNoKernelNameStillHaveTheirRoles) {
  const Jdk& oldest = installedJdks().front();
  if (oldest.version != 8) GTEST_SKIP() << "JDK 8 is not installed";
  (void)run(preloading("no_thread_names") +
            Words{oldest.tool("java"), "-agentpath:" + agent() + "=start,interval=1ms",
                  "-XX:+UseParallelGC", "-cp", "classes", "Garbage"})
      .orThrow();
  const Samples samples = samplesOf("profile.jfr");
  EXPECT_THAT(samples.on("CompilerThread"),
              AllOf(Not(IsEmpty()), Each(testing::Field(&ReportedSample::role, "jit"))));
  EXPECT_THAT(samples, Contains(testing::Field(&ReportedSample::role, "gc")));
}

TEST_P(OnOldestAndNewestJdk, AUsersChoiceOfCoarseDebugInfoIsKeptAndReported) {
  const Words coarse{"-XX:+UnlockDiagnosticVMOptions", "-XX:-DebugNonSafepoints"};
  EXPECT_THAT(
      record({.program = {"Spin", "500"}, .flags = coarse + Words{"-Xbatch"}}).quality.warnings,
      Contains("coarse-debug-info"));
  EXPECT_THAT(record({.program = {"Spin", "200"}, .flags = {"-Xbatch"}}).quality.warnings,
              Not(Contains("coarse-debug-info")));
}

TEST_P(OnEveryJdk, EachFrameSaysHowItsCodeRan) {
  const std::vector<std::pair<std::string, Words>> kinds_by_mode = {
      {"-Xint", {"interpreted", "interpreted"}},
      {"-XX:TieredStopAtLevel=1", {"c1", "inlined"}},
      {"-XX:-TieredCompilation", {"compiled", "inlined"}}};
  for (const auto& [mode, kinds] : kinds_by_mode) {
    const Samples samples = record({.program = {"InlinedCall"}, .flags = {mode, "-Xbatch"}})
                                .samples.in("InlinedCall.measure")
                                .in("InlinedCall.callee");
    ASSERT_THAT(samples, Not(IsEmpty())) << mode;
    for (const ReportedSample& sample : samples) {
      const auto caller =
          sample.kinds.begin() +
          (std::ranges::find(sample.stack, "InlinedCall.caller") - sample.stack.begin());
      ASSERT_GE(sample.kinds.end() - caller, 2) << sample.text();
      ASSERT_EQ(Words(caller, caller + 2), kinds) << mode << " " << sample.text();
    }
  }
}

TEST_P(OnOldestAndNewestJdk, TimeGoesToTheLineThatUsedIt) {
  for (const char* mode : {"-Xint", "-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"}) {
    const Outcome jvm =
        run(javaWithAgent(
                {.program = {"HotLines"}, .options = "interval=1ms", .flags = {mode, "-Xbatch"}}))
            .orThrow();
    double first = 0;
    double second = 0;
    double total = 0;
    for (const ReportedLine& row : parseLines(report("lines", "profile.jfr"))) {
      if (row.method != "HotLines.work") continue;
      total += row.self;
      first += row.line == jvm.fact("first") ? row.self : 0;
      second += row.line == jvm.fact("second") ? row.self : 0;
    }
    EXPECT_NEAR(first / total, 0.75, 0.15) << mode;
    EXPECT_NEAR(second / total, 0.25, 0.15) << mode;
  }
}

TEST_P(OnOldestAndNewestJdk, ARenamedThreadShowsItsNewName) {
  const Samples samples = record({.program = {"Renamed"}}).samples.in("Renamed.work");
  ASSERT_THAT(samples, Not(IsEmpty()));
  EXPECT_EQ(samples.back().thread, "a second name, größer als 15 🔎");
}

TEST_P(OnOneJdk, AThreadThatTheJvmDidNotStartIsSampled) {
  const Samples samples = record({.program = {"NativeThread", "1000", "0"}}).samples;
  EXPECT_NEAR(samples.on("foreign").in("foreign_work").weight(), 900 * kMillisecond,
              200 * kMillisecond)
      << samples.describe();
}

TEST_P(OnOneJdk, OnlyAStackDeeperThanTheLimitIsTruncatedAndItIsMarked) {
  const Launch deep = {.program = {"Recursion", "300"}, .options = "jstackdepth=100"};
  const Recorded limited = record(deep);
  const Samples cut = limited.samples.in("Cpu.burn");
  ASSERT_THAT(cut, Not(IsEmpty()));
  EXPECT_EQ(cut.in("[truncated]").size(), cut.size()) << cut.describe();
  EXPECT_GE(limited.quality.truncated, cut.size());

  const Samples whole = record({.program = deep.program}).samples.in("Cpu.burn");
  ASSERT_THAT(whole, Not(IsEmpty()));
  EXPECT_THAT(whole, Each(testing::Field(&ReportedSample::stack,
                                         Contains("Recursion.descend").Times(300))));
}

TEST_P(OnOneJdk, StacksInIntrinsicsReachTheirRoot) {
  expectWholeStacks(
      record({.program = {"Intrinsics"}, .options = "interval=200us"}).samples.on("worker"));
}

TEST_P(OnOneJdk, StacksInHalfBuiltInterpreterFramesReachTheirRoot) {
  expectWholeStacks(
      record({.program = {"TinyCalls"}, .options = "interval=200us", .flags = {"-Xint"}})
          .samples.on("worker"));
}

// A profiler that names methods only when it dumps them crashes here on JDK 8 to 17.
TEST_P(OnOldestAndNewestJdk, MethodsOfUnloadedClassesKeepTheirNamesFromDumpToDump) {
  // If C2 inlined an earlier class, the check of the receiver could be charged to that class.
  Process jvm =
      start(javaWithAgent({.program = {"ClassChurn", "60000", "8000"},
                           .options = "interval=1ms,chunktime=1s",
                           .flags = {"-XX:+UseSerialGC", "-Xmx16m",
                                     "-XX:CompileCommand=dontinline,Victim*::applyAsLong"}}));
  const std::string pid = idWhenReady(jvm);
  int dumps = 0;
  awaitCondition("eight dumps and a hundred classes", [&] {
    run({tool(), "dump", pid}).orThrow();
    return ++dumps >= 8 && std::filesystem::exists(path("hundred"));
  });
  writeFile(path("stop"), "");
  expectTrueNamesUnderChurn(
      {jvm.wait().orThrow(), samplesOf("profile.jfr"), qualityOf("profile.jfr")});
}

TEST_P(OnOneJdk, ReusedCodeAddressesGetTheNamesOfTheirNewMethods) {
  expectTrueNamesUnderChurn(
      record({.program = {"ClassChurn", "1500", "8000"},
              .options = "interval=1ms,chunktime=1s",
              .flags = {"-XX:+UseSerialGC", "-Xmx16m", "-Xbatch", "-XX:-TieredCompilation",
                        "-XX:CompileThreshold=100", "-XX:ReservedCodeCacheSize=3m"}}));
}

}  // namespace
}  // namespace jloupe
