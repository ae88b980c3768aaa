#include <algorithm>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/locks.h"

namespace jloupe {
namespace {

using namespace testing;

bool hasAllFrames(const ReportedSample& sample) {
  Words expected;
  for (int depth = 50; depth >= 0; --depth) {
    expected.emplace_back(depth % 2 == 0 ? "FrozenFrames.even" : "FrozenFrames.odd");
  }
  const auto first = std::ranges::find(sample.stack, expected.front());
  const auto last = std::ranges::find(sample.stack, "FrozenFrames.spin");
  return sample.stack.front() == "jdk.internal.vm.Continuation.enter" && first < last &&
         Words(first, last) == expected;
}

bool isMarkedAsFrozen(const ReportedSample& sample) {
  return sample.stack.front() == "[frozen frames]";
}

// C2 cannot always tell two inlined copies of the leaf apart.
const Words kLeafNotInlined{"-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,*::spin"};

TEST_P(OnJdk21AndLater, AVirtualThreadsStackIsWholeAfterItSleptAlsoDuringConstantCollections) {
  for (const Words& flags :
       {Words{"-XX:+UseG1GC", "-Xmn8m"},
        Words{"-XX:+UseParallelGC", "-Xmn4m", "-XX:-UseCompressedOops"},
        Words{"-XX:+UseSerialGC", "-Xmn4m", "-XX:CompileCommand=exclude,*::odd"}}) {
    SCOPED_TRACE(flags.front());
    const Samples samples = record({.program = {"FrozenFrames", "collect"},
                                    .options = "interval=1ms",
                                    .flags = kLeafNotInlined + flags})
                                .samples.in("FrozenFrames.spin");
    ASSERT_GT(samples.size(), 30U);
    EXPECT_GE(samples.where(hasAllFrames).weight(), 0.95 * samples.weight()) << samples.describe();
    const Samples wrong = samples.where([](const ReportedSample& sample) {
      return !hasAllFrames(sample) && !sample.stack.front().starts_with('[');
    });
    EXPECT_THAT(wrong, IsEmpty());
  }
}

TEST_P(OnJdk21AndLater, UnderAConcurrentCollectorFrozenFramesAreMarked) {
  const Samples samples = record({.program = {"FrozenFrames"},
                                  .options = "interval=1ms",
                                  .flags = kLeafNotInlined + Words{"-XX:+UseZGC"}})
                              .samples.in("FrozenFrames.spin");
  EXPECT_GT(samples.where(isMarkedAsFrozen).weight(), 0.5 * samples.weight());
  EXPECT_THAT(samples.where([](const ReportedSample& sample) {
    return !hasAllFrames(sample) && !sample.stack.front().starts_with('[');
  }),
              IsEmpty());
}

TEST_P(OnJdk21AndLater, WaitsAndAllocationsOfVirtualThreadsAreTheirOwn) {
  const Outcome jvm =
      run(javaWithAgent({.program = {"VirtualWaits"}, .options = "alloc,lock"})).orThrow();
  expectWaitsOfHeldLocks(jvm, samplesOf("profile.jfr", "lock"));
  const Samples allocations = samplesOf("profile.jfr", "alloc").in("TwoSites.small");
  EXPECT_GT(allocations.on("allocator").in("VirtualWaits.allocate").weight(),
            0.9 * allocations.weight());
  EXPECT_GT(allocations.weight(), 100e6);
  const auto threadsWith = [&](const std::string& label) {
    return run({tool(), "report", "-e", "alloc", "--view", "threads", "--label", label})
        .orThrow()
        .out;
  };
  EXPECT_THAT(threadsWith("virtual=true"), testing::HasSubstr(" allocator\n"));
  EXPECT_THAT(threadsWith("virtual="), testing::Not(testing::HasSubstr(" allocator\n")));
}

TEST_P(OnJdk21AndLater, AnAgentWithNoOptionsStillPreparesTheCode) {
  const Outcome jvm = run(java({.program = {"Hello"},
                                .flags = {"-agentpath:" + agent(), "-XX:+UnlockDiagnosticVMOptions",
                                          "-XX:+PrintFlagsFinal"}}))
                          .orThrow();
  EXPECT_THAT(jvm.out, ContainsRegex("DebugNonSafepoints += true"));
  EXPECT_THAT(jvm.messages(), IsEmpty());
}

}  // namespace
}  // namespace jloupe
