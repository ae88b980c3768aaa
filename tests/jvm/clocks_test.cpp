// Which clock is used, and that samples add up to the CPU time that the kernel counted.

#include <sched.h>

#include "jvm/harness/jvm_test.h"

namespace jloupe {
namespace {

void expectSpinWasSampled(const Recorded& recorded) {
  EXPECT_NEAR(recorded.samples.in("Spin.spin").weight() / recorded.jvm.fact("spin"), 1, 0.12)
      << recorded.samples.describe();
}

TEST_P(OnOneJdk, EveryClockAgreesWithTheThreadsOwnAtOneMillisecond) {
  for (const std::string clock : {"random", "perf", "perf-user", "timer"}) {
    if (!clockIsAvailable(clock)) continue;
    const auto [jvm, samples, quality] =
        record({.program = {"TwoSpinners"}, .options = "interval=1ms,clock=" + clock});
    EXPECT_EQ(quality.clock, clock);
    for (const char* thread : {"left", "right"}) {
      EXPECT_NEAR(samples.on(thread).weight() / jvm.fact(thread), 1, 0.05) << clock;
    }
  }
}

TEST_P(OnOldestAndNewestJdk, SamplesAddUpToTheCpuTimeOfTheProcess) {
  const Recorded recorded = record({.program = {"ProcessTime"}, .options = "interval=1ms"});
  EXPECT_NEAR(recorded.samples.weight() / recorded.jvm.fact("process"), 1, 0.06);
  EXPECT_EQ(recorded.quality.lost, 0);
}

TEST_P(AsEveryUser, TheDefaultClockSeesTheKernel) {
  // With that flag, as under ZGC and Shenandoah, the JVM itself loads the system's libnuma.
  EXPECT_EQ(record({.program = {"Hello"}, .flags = {"-XX:+UseNUMA"}}).quality.clock,
            clockIsAvailable("perf", GetParam().as_nobody) ? "perf" : "random");
}

TEST_P(AsOrdinaryUser, SystemTimeThatTheClockCannotSeeIsShownAsSuch) {
  const bool as_nobody = GetParam().as_nobody;
  if (clockIsAvailable("perf", as_nobody) || !clockIsAvailable("perf-user", as_nobody)) {
    GTEST_SKIP() << "needs perf_event_paranoid = 2";
  }
  const auto [jvm, samples, quality] =  // The interval does not divide the kernel's tick.
      record({.program = {"HalfInKernel"}, .options = "interval=509us,clock=perf-user"});
  EXPECT_EQ(quality.clock, "perf-user");
  const Samples main = samples.on("main");
  EXPECT_NEAR(main.in("HalfInKernel.inUserMode").weight() / jvm.fact("user"), 1, 0.1);
  EXPECT_NEAR(main.in("[system time, not sampled]").weight() / jvm.fact("kernel"), 1, 0.2)
      << main.describe();
}

TEST_P(OnOneJdk, WhereSeccompRefusesPerfAnIntervalBelowTheTickWorks) {
  const Recorded recorded =
      record({.program = {"Spin", "300"},
              .options = "interval=250us",
              .through = preloading("syscall_filter", {"SYSCALL_FILTER=deny-perf"})});
  EXPECT_EQ(recorded.quality.clock, "random");
  expectSpinWasSampled(recorded);
  // No kernel's ticks are that close.
  const Samples spin = recorded.samples.in("Spin.spin");
  const auto are_close = [](const auto& a, const auto& b) {
    return b.time - a.time < 0.5 * kMillisecond;
  };
  EXPECT_NE(std::ranges::adjacent_find(spin, are_close), spin.end());
}

// The clock `timer` is the oracle, since the tick interrupts a thread on its own core.
TEST_P(AsOrdinaryUser, ShortSystemCallsDoNotDrawTheSamplesOfTheCodeBetweenThem) {
  const auto shareInCalls = [&](const std::string& clock) {
    const Samples main =
        record({.program = {"ShortSystemCalls"}, .options = "interval=1ms,clock=" + clock})
            .samples.in("Cpu.repeat");
    return main.in("Cpu.now").weight() / main.weight();
  };
  // Up to a third of a thread's samples may land in system calls before the tick takes over.
  EXPECT_LT(shareInCalls("random"), std::max(shareInCalls("timer") + 0.2, 0.45));
}

// As on an overloaded machine, the clock's thread gets no CPU before a burst has ended: under this
// policy no thread that wakes takes it from another.
TEST_P(AsOrdinaryUser, APoolWhoseBurstsTheLooksMissGetsItsTime) {
  const auto [jvm, samples, quality] =
      record({.program = {"PoolOfBursts", "45"},
              .options = "clock=random",
              .through = {"taskset", "--cpu-list", std::to_string(sched_getcpu()), "chrt",
                          "--batch", "0"}});
  const Samples served = samples.in("PoolOfBursts.serve");
  EXPECT_NEAR(served.weight() / jvm.fact("workers"), 1, 0.12) << samples.describe();
  EXPECT_NEAR(served.in("PoolOfBursts.render").weight() / served.weight(),
              jvm.fact("render") / jvm.fact("workers"), 0.2)
      << served.describe();
}

TEST_P(Once, AFilterThatKillsForSchedulingCallsIsNotProvoked) {
  expectSpinWasSampled(
      record({.program = {"Spin", "300"},
              .options = "event=cpu+wall,interval=1ms",
              .through = preloading("syscall_filter",
                                    {"SYSCALL_FILTER=kill-on-scheduling", "INVOCATION_ID=1"})}));
}

TEST_P(AsOrdinaryUser, SamplingNeedsNoLockedMemory) {
  expectSpinWasSampled(record({.program = {"Spin", "300"},
                               .options = "interval=1ms",
                               .through = {"prlimit", "--memlock=0"}}));
}

TEST_P(OnOneJdk, AThousandThreadsLeaveTheApplicationItsDescriptors) {
  const Launch launch = {.program = {"ManyThreads"},
                         .options = "interval=1ms",
                         .through = {"prlimit", "--nofile=256"}};
  const Recorded recorded = record(launch);
  EXPECT_GE(recorded.jvm.fact("files"), run(java(launch)).orThrow().fact("files") - 10);
  expectSpinWasSampled(recorded);
}

}  // namespace
}  // namespace jloupe
