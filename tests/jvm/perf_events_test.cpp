// Sampling by perf's events.

#include <unistd.h>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

#define SKIP_WITHOUT_CLOCK(clock) \
  if (!clockIsAvailable(clock, GetParam().as_nobody)) GTEST_SKIP() << "the kernel refuses " clock

// Under a seccomp filter, as in a container, perf events must be asked for twice.
const std::string kInsistOnPerf = "clock=perf-user,";

Samples inKernel(const Samples& samples) {
  return samples.where(
      [](const ReportedSample& sample) { return sample.kinds.back() == "kernel"; });
}

TEST_P(AsEveryUser, PageFaultsAreThoseThatTheKernelCountsAndCpuIsSampledBeside) {
  SKIP_WITHOUT_CLOCK("perf-user");
  // An interval that divides the kernel's tick may expire in each tick, as system time.
  const Recorded recorded =
      record({.program = {"FreshPages"},
              .options = kInsistOnPerf + "event=cpu+page-faults:7,interval=1013us"});
  const Samples faults = samplesOf("profile.jfr", "page-faults");
  for (const std::string method : {"many", "few"}) {
    // The kernel's count includes the faults of the agent's own handler.
    const double counted = recorded.jvm.fact(method);
    EXPECT_LT(faults.in("FreshPages." + method).weight(), counted + 20) << method;
    EXPECT_GT(faults.in("FreshPages." + method).weight(), 0.95 * counted - 200) << method;
  }
  EXPECT_NEAR(recorded.samples.in("Spin.spin").weight() / recorded.jvm.fact("spin"), 1, 0.1);
  EXPECT_EQ(countWithJfr("profile.jfr"), recorded.samples.size());
}

TEST_P(OnOneJdk, KernelFramesStandOnTheJavaFramesThatMadeTheCall) {
  SKIP_WITHOUT_CLOCK("perf");
  const Recorded recorded =
      record({.program = {"HalfInKernel"}, .options = "clock=perf,event=cpu-clock,interval=1ms"});
  const Samples reading = recorded.samples.in("HalfInKernel.inKernel");
  EXPECT_GT(reading.weight(), 0.9 * recorded.jvm.fact("kernel"));
  EXPECT_GT(inKernel(reading).weight(), 0.8 * reading.weight()) << reading.describe();
  const Samples computing = recorded.samples.in("HalfInKernel.inUserMode");
  EXPECT_LT(inKernel(computing).weight(), 0.2 * computing.weight()) << computing.describe();
  if (readFile("/proc/kallsyms").starts_with("0000"))
    GTEST_SKIP() << "the kernel hides its symbols";
  EXPECT_GT(reading.in("vfs_read").weight(), 0.7 * reading.weight()) << reading.describe();
}

TEST_P(AsOrdinaryUser, AClockThatCannotSeeTheKernelMarksTheSystemTime) {
  SKIP_WITHOUT_CLOCK("perf-user");
  const Recorded recorded = record(
      {.program = {"HalfInKernel"}, .options = kInsistOnPerf + "event=task-clock,interval=1ms"});
  const Samples main = recorded.samples.on("main");
  EXPECT_THAT(inKernel(main), IsEmpty());
  EXPECT_GT(main.in("[system time, not sampled]").weight(), 0.5 * recorded.jvm.fact("kernel"));
  EXPECT_LT(main.in("HalfInKernel.inKernel").weight(), 0.3 * recorded.jvm.fact("kernel"));
}

TEST_P(AsOrdinaryUser, WithoutLockedMemoryEventsAreStillCounted) {
  SKIP_WITHOUT_CLOCK("perf-user");
  // Each user may lock some pages for each CPU whatever the limit, and these threads use them up.
  const long free_rings = std::stol(readFile("/proc/sys/kernel/perf_event_mlock_kb")) / 8 *
                          sysconf(_SC_NPROCESSORS_ONLN);
  if (free_rings > 2000) GTEST_SKIP() << "too much memory can be locked on this machine";
  const Recorded recorded =
      record({.program = {"AfterIdleThreads", std::to_string(free_rings / 2 + 1)},
              .options = kInsistOnPerf + "event=page-faults:7+minor-faults:7",
              .through = {"prlimit", "--memlock=0"}});
  if (std::ranges::count(recorded.quality.warnings, "events-not-sampled") > 0) {
    GTEST_SKIP() << "too few descriptors are allowed";
  }
  EXPECT_THAT(recorded.quality.warnings, Contains("perf-memory"));
  EXPECT_NEAR(recorded.samples.in("FreshPages.many").weight(), recorded.jvm.fact("many"),
              0.05 * recorded.jvm.fact("many") + 200);
}

TEST_P(OnOneJdk, PrecisionFallsBackAndCountsAreScaledForTheTimeThatACounterWasOff) {
  SKIP_WITHOUT_CLOCK("perf-user");
  const Recorded recorded = record({.program = {"Spin", "500"},
                                    .options = kInsistOnPerf + "event=cycles:1000000",
                                    .through = preloading("fake_counters")});
  // A clock that the hypervisor has paused runs on, and the thread's CPU time does not.
  EXPECT_GT(recorded.samples.in("Spin.spin").weight(), 1.8 * recorded.jvm.fact("spin"));
  EXPECT_LT(recorded.samples.in("Spin.spin").weight(), 3.5 * recorded.jvm.fact("spin"));
  EXPECT_THAT(run({jdk().tool("jfr"), "print", "--events", "jloupe.PerfEvent", "profile.jfr"})
                  .orThrow()
                  .out,
              HasSubstr("precision = 1"));
}

TEST_P(OnOneJdk, WithoutHardwareCountersNothingStartsAndTheEventsThatWorkAreNamed) {
  SKIP_WITHOUT_CLOCK("perf-user");
  const Words none = preloading("fake_counters", {"FAKE_COUNTERS=none"});
  const auto explains = AllOf(HasSubstr("no hardware counter"), HasSubstr("cpu, cpu-clock"),
                              HasSubstr("page-faults"), Not(HasSubstr("instructions")));

  const Outcome launched =
      run(none + Words{tool(), "record", "-e", "cpu,cycles", "--"} + java({.program = {"Hello"}}));
  EXPECT_EQ(launched.status, 1);
  EXPECT_EQ(launched.out, "");
  EXPECT_THAT(launched.messages(), ElementsAre(explains));

  const Outcome started = run(javaWithAgent(
      {.program = {"Hello"}, .options = kInsistOnPerf + "event=cycles", .through = none}));
  EXPECT_EQ(started.out, "hello\n");
  EXPECT_THAT(started.messages(), ElementsAre(explains));
  EXPECT_FALSE(std::filesystem::exists(path("profile.jfr")));

  Process jvm = start(java({.program = {"Service"}, .through = none}));
  const Outcome attached =
      run({tool(), "record", "-e", "cycles", "--clock", "perf", "-d", "1s", idWhenReady(jvm)});
  EXPECT_EQ(attached.status, 1);
  EXPECT_THAT(attached.messages(), ElementsAre(explains));
  EXPECT_FALSE(std::filesystem::exists(path("profile.jfr")));
  EXPECT_EQ(endSurvivor(jvm).out, "ready\n");
}

TEST_P(OnOneJdk, UnderASeccompFilterNoPerfEventIsOpenedUnasked) {
  const Outcome jvm = run(
      javaWithAgent({.program = {"Hello"},
                     .options = "event=page-faults",
                     .through = preloading("syscall_filter", {"SYSCALL_FILTER=kill-on-perf"})}));
  EXPECT_EQ(jvm.out, "hello\n");
  EXPECT_THAT(jvm.messages(), ElementsAre(HasSubstr("seccomp")));
}

TEST_P(OnOneJdk, ThreadsComeAndGoUnderSeveralEvents) {
  SKIP_WITHOUT_CLOCK("perf-user");
  (void)record({.program = {"ThreadStorm", "1000"},
                .options = kInsistOnPerf + "event=cpu+cpu-clock+page-faults:1,interval=200us"});
  EXPECT_THAT(samplesOf("profile.jfr", "page-faults"), Not(IsEmpty()));
}

TEST_P(OnOneJdk, TheCpusOwnCountersBlameTheLoop) {
  const Outcome recorded = run(Words{tool(), "record", "--clock", "perf-user", "-e",
                                     "cycles,instructions", "-i", "1ms", "--"} +
                               java({.program = {"Spin", "1000"}}));
  if (recorded.status != 0 && recorded.err.find("These events work here") != std::string::npos) {
    GTEST_SKIP() << recorded.err;
  }
  for (const std::string event : {"cycles", "instructions"}) {
    const Samples spinning = samplesOf("profile.jfr", event).in("Spin.spin");
    EXPECT_GT(spinning.in("Cpu$Arithmetic.run").weight(), 0.8 * spinning.weight()) << event;
    EXPECT_GT(spinning.weight(), 1e8) << event;
  }
}

}  // namespace
}  // namespace jloupe
