// The agent's signals cost the application neither a system call nor its own quota of signals.

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

void expectSampledAndNotInterrupted(const Recorded& recorded, const Samples& wall) {
  EXPECT_EQ(recorded.jvm.fact("interrupted"), 0);
  const char* loop = "BriefNativeCalls.alternate";
  EXPECT_NEAR(recorded.samples.in(loop).weight() / recorded.jvm.fact("used"), 1, 0.1);
  EXPECT_GT(wall.in(loop).weight(), 0.8 * recorded.jvm.fact("used"));
}

// A newer glibc makes the system call in a function that `poll` calls.
bool isInPoll(const ReportedSample& sample) {
  return std::ranges::any_of(sample.stack, [](const auto& name) { return name.ends_with("poll"); });
}

// Twice the default rate for `cpu`, and ten times for `wall`.
constexpr const char* kOftenSampled = "event=cpu+wall,interval=5ms";

TEST_P(OnOneJdk, NoneOfAMillionNativeCallsIsInterrupted) {
  const Recorded recorded = record({.program = {"BriefNativeCalls"}, .options = kOftenSampled});
  expectSampledAndNotInterrupted(recorded, samplesOf("profile.jfr", "wall"));
  EXPECT_EQ(recorded.quality.clock, "random");
  // The guard that held a signal back is not shown, and the function that it guards is.
  const Samples native = recorded.samples.in("BlockingCalls.pollWithoutRetry");
  EXPECT_GT(native.in("Java_BlockingCalls_pollWithoutRetry").where(isInPoll).weight(),
            0.3 * native.weight())
      << native.describe();
}

TEST_P(Once, ALibraryHasItsOwnImportsAgainAfterTheRecording) {
  Process jvm = start(java({.program = {"GuardedImports"}}));
  const std::string pid = idWhenReady(jvm);
  run({tool(), "start", "-e", "cpu,wall", pid}).orThrow();
  takeStep(jvm, path(""), 1);
  run({tool(), "stop", pid}).orThrow();
  takeStep(jvm, path(""), 2);
  EXPECT_EQ(endSurvivor(jvm).fact("own"), 1);
}

TEST_P(OnJdk21AndLater, NoneOfAMillionForeignCallsIsInterrupted) {
  const Recorded recorded = record({.program = {"BriefForeignCalls"}, .options = kOftenSampled});
  expectSampledAndNotInterrupted(recorded, samplesOf("profile.jfr", "wall"));
  EXPECT_EQ(recorded.quality.clock, "timer");
  EXPECT_THAT(recorded.quality.warnings, Contains("tick-clock"));
}

TEST_P(Once, ThoseCallsDoFailUnderAClockThatSignalsInTheKernel) {
  if (!clockIsAvailable("perf")) GTEST_SKIP() << "needs the privilege for the clock perf";
  const Launch launch = {.program = {"BriefNativeCalls"}, .options = "interval=1ms,clock=perf"};
  EXPECT_GT(record(launch).jvm.fact("interrupted"), 0);
}

// A user namespace has a count of its own, which the other tests of this user do not touch.
Words withSignalQuota(const std::string& signals) {
  return {"unshare", "--map-current-user", "prlimit", "--sigpending=" + signals};
}

TEST_P(Once, TimeThatNoSignalWasFreeToSampleIsReportedAsLost) {
  const Words limited = withSignalQuota("15");  // The agent takes one timer, and no signal besides.
  if (run(limited + Words{"true"}).status != 0) GTEST_SKIP() << "needs a user namespace";
  const auto [jvm, samples, quality] = record(
      {.program = {"ManyWorkers"}, .options = "clock=timer,interval=100us", .through = limited});
  EXPECT_THAT(quality.warnings, Contains("lost-samples"));
  EXPECT_THAT(report("quality", "profile.jfr"), HasSubstr("ulimit -i"));
  const double lost = static_cast<double>(quality.lost) * 0.1 * kMillisecond;
  EXPECT_GT(lost, 0);
  EXPECT_GT(samples.on("worker").weight() + lost, 0.9 * jvm.fact("worked"));
  EXPECT_LT(samples.weight() + lost, 1.1 * jvm.fact("process"));
}

TEST_P(Once, UnderASmallSignalQuotaTheAgentTakesItsShareAndSamplesEveryThread) {
  const Words limited = withSignalQuota("200");
  if (run(limited + Words{"true"}).status != 0) GTEST_SKIP() << "needs a user namespace";
  for (const char* clock : {"", ",clock=timer"}) {
    SCOPED_TRACE(clock);
    const auto [jvm, samples, quality] = record({.program = {"Crowd"},
                                                 .options = std::string("event=cpu+wall") + clock,
                                                 .through = limited});
    EXPECT_LE(jvm.fact("queued"), 200 / 8 + 200 / 16);
    EXPECT_EQ(jvm.fact("reader-woken"), 1);
    for (const char* thread : {"busy0", "busy1", "busy2"}) {
      EXPECT_NEAR(samples.on(thread).in("Crowd.work").weight() / jvm.fact(thread), 1, 0.1)
          << thread;
    }
  }
}

}  // namespace
}  // namespace jloupe
