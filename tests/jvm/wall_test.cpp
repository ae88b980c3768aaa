#include <sched.h>

#include <csignal>
#include <thread>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

void expectOneStateEach(const Samples& samples) {
  for (const auto& [thread, state] :
       {std::pair("blocked", "blocked"), std::pair("parked", "parked"),
        std::pair("waiting", "parked"), std::pair("io", "io")}) {
    const Samples own = samples.on(thread).in("java.util.concurrent.FutureTask.run");
    EXPECT_GT(own.inState(state).weight(), 0.7 * own.weight()) << thread << own.describe();
  }
}

TEST_P(AsEveryUser, WallTimeOfAThreadThatSleepsAndSpinsIsWhatItMeasured) {
  const auto [jvm, all, quality] =
      record({.program = {"Waiters", "12"}, .options = "event=wall,interval=4ms,chunktime=1s"});
  const Samples worker = all.on("worker").in("Waiters.alternate");
  const double whole = jvm.fact("slept") + jvm.fact("spun");
  EXPECT_NEAR(worker.in("Waiters.rest").weight() / whole, jvm.fact("slept") / whole, 0.05);
  EXPECT_NEAR(worker.in("Waiters.spin").weight() / whole, jvm.fact("spun") / whole, 0.05);
  EXPECT_GT(worker.inState("sleeping").weight(), 0.8 * 12 * 70 * kMillisecond);
  EXPECT_EQ(worker.inState("sleeping").in("Waiters.spin").size(), 0U);
  expectOneStateEach(all);
  EXPECT_LE(quality.broken, mostBrokenAmong(quality.samples));
  EXPECT_EQ(quality.lost, 0U);
}

TEST_P(OnOldestAndNewestJdk, AmongManyIdleThreadsOneThatEndsALongWaitIsSeen) {
  const auto [jvm, all, quality] =
      record({.program = {"LongWaiter"}, .options = "event=wall,interval=10ms"});
  const Samples worker = all.on("worker");
  // A look that comes late stands for all the time since the last.
  const double late = 100 * kMillisecond;
  EXPECT_NEAR(worker.in("LongWaiter.first").weight(), jvm.fact("first"), late);
  EXPECT_NEAR(worker.in("Cpu.burn").weight(), jvm.fact("burnt"), late);
  // Only its next look can tell these two apart.
  const double second = worker.in("LongWaiter.second").weight();
  EXPECT_NEAR(second, jvm.fact("second"), jvm.fact("second") / 4 + late);
  EXPECT_NEAR(second + worker.in("LongWaiter.third").weight(),
              jvm.fact("second") + jvm.fact("third"), late);
  EXPECT_GT(all.on("idle").inState("parked").weight(), 100 * worker.weight() * 0.95);
}

TEST_P(OnEveryJdk, ThreadsThatWaitedBeforeTheAttachHaveTheirStacksAndStates) {
  Process jvm = start(java({.program = {"Waiters", "100000"}}));
  run({tool(), "record", "-e", "wall", "-d", "500ms", idWhenReady(jvm)}).orThrow();
  const Samples samples = samplesOf("profile.jfr");
  expectOneStateEach(samples);
  if (jdk().version > 8) {  // Some builds of JDK 8 give the kernel no names.
    EXPECT_THAT(samples.on("VM Thread"),
                AllOf(Not(IsEmpty()), Each(Field(&ReportedSample::role, "vm"))));
  }
  endSurvivor(jvm);
}

TEST_P(Once, ThreadsThatShareOneCpuSpendHalfTheirTimeWaitingForIt) {
  const auto [jvm, all, quality] =
      record({.program = {"TwoSpinners"},
              .options = "event=wall,interval=2ms",
              .through = Words{"taskset", "-c", std::to_string(sched_getcpu())}});
  const Samples spinners = all.in("Cpu.burn");
  // Each runs for its CPU time, and waits while the other does. A busy machine adds to the waiting.
  const double used = jvm.fact("left") + jvm.fact("right");
  EXPECT_NEAR(spinners.inState("running").weight() / used, 1, 0.15);
  EXPECT_GT(spinners.inState("runnable").weight() / used, 0.75);

  const auto total = [&](const char* states) {
    return parseSamples(run({tool(), "report", "--view", "samples", "--json", "--state", states})
                            .orThrow()
                            .out)
        .weight();
  };
  EXPECT_EQ(total("running"), all.inState("running").weight());
  EXPECT_EQ(total("running") + total("off-cpu"), all.weight());
}

TEST_P(Once, AProcessThatIsStoppedIsNotRunning) {
  Process jvm = start(javaWithAgent(
      {.program = {"KnownWork", "period4", "400", "wait"}, .options = "event=wall,interval=2ms"}));
  idWhenReady(jvm);
  writeFile(path("step1"), "");
  for (int stop = 0; stop < 4; ++stop) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    jvm.signalGroup(SIGSTOP);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    jvm.signalGroup(SIGCONT);
  }
  writeFile(path("step2"), "");
  const Outcome outcome = jvm.wait().orThrow();
  // Some running ticks have no stack, and so the thread's whole life is compared.
  const Samples running = samplesOf("profile.jfr").on("main").inState("running");
  EXPECT_NEAR(running.weight() / outcome.fact("main"), 1, 0.15) << running.describe();
}

TEST_P(AsOrdinaryUser, SamplesEndNoCallEarlyAndWakeNoIdleThread) {
  const Outcome jvm = run(javaWithAgent({.program = {"BlockingCalls"},
                                         .options = "event=wall+cpu,interval=1ms,wall=1ms"}))
                          .orThrow();
  EXPECT_GE(jvm.fact("accept"), 1499 * kMillisecond);
  EXPECT_EQ(jvm.fact("interrupted"), 0);
  // Each thread sleeps once, and sometimes for a lock. Waking would add hundreds to each.
  EXPECT_LT(jvm.fact("wake-ups"), 200 * 10);
  const Outcome threads =
      run({tool(), "report", "--state", "io", "--view", "threads", "--top", "0"});
  EXPECT_THAT(threads.out, AllOf(HasSubstr("acceptor"), HasSubstr("selector")));
}

void expectOnlyChosenThreads(const Samples& samples) {
  for (const char* name : {"chosen from the start", "chosen by itself", "chosen by another"}) {
    EXPECT_GT(samples.on(name).in("ChosenThreads.wanted").weight(), 60 * kMillisecond) << name;
  }
  EXPECT_THAT(samples.in("ChosenThreads.unwanted"), IsEmpty());
  EXPECT_THAT(samples, Each(Field(&ReportedSample::thread, StartsWith("chosen"))));
}

TEST_P(OnOldestAndNewestJdk, OnlyChosenThreadsAreSampledWheneverTheyGetTheirNames) {
  const auto [jvm, samples, quality] = record(
      {.program = {"ChosenThreads"}, .options = "event=cpu+wall,interval=4ms,thread=chosen*"});
  expectOnlyChosenThreads(samples);
  expectOnlyChosenThreads(samplesOf("profile.jfr", "wall"));
  EXPECT_THAT(quality.warnings, AllOf(Contains("some-threads"), Not(Contains("unsampled-cpu"))));
}

TEST_P(OnOneJdk, ThreadsAreChosenOnAttachToo) {
  Process jvm = start(java({.program = {"ChosenThreads", "wait"}}));
  const std::string pid = idWhenReady(jvm);
  run({tool(), "start", "-i", "4ms", "--thread", "chosen*", pid}).orThrow();
  takeStep(jvm, path(""), 1);
  run({tool(), "stop", pid}).orThrow();
  expectOnlyChosenThreads(samplesOf("profile.jfr"));
  EXPECT_THAT(endSurvivor(jvm).out, Not(HasSubstr("warning")));
}

}  // namespace
}  // namespace jloupe
