// The findings about the JVM as a whole, each on a program that has the problem and on a near miss.

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "jvm/harness/cpu_quota.h"
#include "jvm/harness/findings.h"
#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;
using Findings = std::vector<ReportedFinding>;

Matcher<Findings> hasCode(const std::string& code) {
  return Contains(Field("code", &ReportedFinding::code, code));
}

Matcher<Findings> hasHabit(const std::string& code, const std::string& method) {
  const int line = lineWith(JLOUPE_SOURCE "/tests/jvm/programs/HeapHabits.java", "// " + method);
  return Contains(isFinding(code, "HeapHabits." + method, line));
}

class JvmRule : public JvmTest {
 protected:
  // Attaches before the program's step 1. The program's end is the recording's.
  Findings findingsOnAttach(const Launch& launch, const Words& options = {}) const {
    for (const char* file : {"step1", "step2", "profile.jfr"}) std::filesystem::remove(path(file));
    Process jvm = start(java(launch));
    run(Words{tool(), "start", idWhenReady(jvm)} + options).orThrow();
    writeFile(path("step2"), "");
    writeFile(path("step1"), "");
    jvm.wait().orThrow();
    return findingsIn("profile.jfr");
  }

  // `flags` start another recorder, which writes other.jfr.
  Findings findingsOfOtherRecorder(const Launch& launch) const {
    for (const char* step : {"step1", "step2"}) writeFile(path(step), "");
    run(java(launch)).orThrow();
    return findingsIn("other.jfr");
  }

  [[nodiscard]] Findings findingsIn(const std::string& file) const {
    return parseFindings(report("findings", file));
  }

  // HeapHabits takes the habit, its amount and the megabytes that it keeps.
  static Launch habit(const Words& arguments, const Words& flags) {
    const std::string& collector = GetParam().variant;
    return {.program = Words{"HeapHabits"} + arguments,
            .flags = Words{"-XX:+UnlockExperimentalVMOptions",
                           "-XX:+Use" + (collector.empty() ? "Serial" : collector) + "GC"} +
                     flags};
  }

  // Its old generation is collected all the time, and as soon as the collector can.
  static Launch filling(const std::string& megabytes, const std::string& kept) {
    const std::map<std::string, Words> eager{
        {"G1", {"-Xmn8m", "-XX:-G1UseAdaptiveIHOP", "-XX:InitiatingHeapOccupancyPercent=1"}},
        // A marking proves a leak only if eight results follow it in the recording's last third.
        {"Z", {"-XX:ZCollectionInterval=0.05", "-Drest=70"}},
        {"Shenandoah", {"-XX:ShenandoahGCHeuristics=compact"}}};
    return habit({"fill", megabytes, kept},
                 Words{"-Xmx512m", "-Drest=30"} + eager.at(GetParam().variant));
  }
};

std::vector<Setting> withCollectors(const Words& collectors, const std::vector<Setting>& jdks) {
  std::vector<Setting> all = withVariants(asOrdinaryUser(jdks), collectors);
  std::erase_if(all, [](const Setting& setting) {
    return setting.jdk.version < 17 && (setting.variant == "Z" || setting.variant == "Shenandoah");
  });
  return all;
}

class JvmRuleOfEachCollector : public JvmRule {};
class JvmRuleOfMarkingCollector : public JvmRule {};

JLOUPE_RUN_ON(JvmRule, asOrdinaryUser(onUsualJdk()), asOrdinaryUser(jdksFrom(17)));
JLOUPE_RUN_ON(JvmRuleOfEachCollector, withCollectors({"G1"}, oldestAndNewestJdk()),
              withCollectors({"Serial", "Parallel", "G1", "Z", "Shenandoah"}, allJdks()));
JLOUPE_RUN_ON(JvmRuleOfMarkingCollector, withCollectors({"G1"}, onUsualJdk()),
              withCollectors({"G1", "Z", "Shenandoah"}, jdksFrom(11)));

TEST_P(JvmRuleOfEachCollector, ExplicitGcHasItsLineWithCpuAlone) {
  // With less to mark, a collector that hardly pauses stays below the time that a finding needs.
  EXPECT_THAT(findingsOnAttach(habit({"collect", "20", "48"}, {"-Xmx256m"})),
              AllOf(hasHabit("explicit-gc", "tidyUp"), Not(hasCode("allocation-pressure"))));
  EXPECT_THAT(samplesOf("profile.jfr", "jdk.SystemGC"), SizeIs(20));
  EXPECT_THAT(run({tool(), "report", "-e", "jdk.SystemGC"}).out, Not(HasSubstr("limits")));
}

TEST_P(JvmRule, NeitherADisabledCallNorTheProfilersCollectionIsExplicitGc) {
  EXPECT_THAT(findingsOnAttach(habit({"collect", "10", "64"}, {"-XX:+DisableExplicitGC"}),
                               {"-e", "cpu,live", "--live-gc"}),
              IsEmpty());
}

TEST_P(JvmRule, AHeapIsTooSmallOnlyIfItIsNearlyFull) {
  EXPECT_THAT(findingsOnAttach(habit({"churn", "30", "40"}, {"-Xmx48m", "-Xmn6m"})),
              AllOf(hasCode("heap-too-small"), Not(hasCode("heap-leak"))));
  const Findings roomy = findingsOnAttach(
      habit({"churn", "150", "40"}, {"-Xms256m", "-Xmx256m", "-Xmn6m"}), {"-e", "cpu,alloc"});
  EXPECT_THAT(roomy,
              ElementsAre(isFinding(
                  "allocation-pressure", "HeapHabits.chain",
                  lineWith(JLOUPE_SOURCE "/tests/jvm/programs/HeapHabits.java", "// chain"))));
}

TEST_P(JvmRule, GarbageThatDiesYoungIsNoPressure) {
  EXPECT_THAT(findingsOnAttach(habit({"discard", "2000", "0"}, {"-Xmn64m"}), {"-e", "cpu,alloc"}),
              IsEmpty());
}

TEST_P(JvmRuleOfMarkingCollector, ALeakShowsWithCpuAloneAndACacheIsNone) {
  EXPECT_THAT(findingsOnAttach(filling("120", "120")),
              AllOf(Contains(AllOf(Field(&ReportedFinding::code, "heap-leak"),
                                   Field(&ReportedFinding::command, HasSubstr("--live-gc")))),
                    Not(hasCode("heap-too-small"))));
  EXPECT_THAT(findingsOnAttach(filling("80", "16")), Not(hasCode("heap-leak")));
}

TEST_P(JvmRule, ALeakHasItsLineWithLiveAndPromotedGarbageIsNone) {
  const Words options{"-e", "cpu,live", "--alloc", "128k", "--live-gc"};
  const Words flags{"-Xms512m", "-Xmx512m", "-Xmn16m", "-Drest=30"};
  EXPECT_THAT(findingsOnAttach(habit({"fill", "60", "60"}, flags), options),
              hasHabit("heap-leak", "retain"));
  EXPECT_THAT(findingsOnAttach(habit({"fill", "60", "12"}, flags), options),
              Not(hasCode("heap-leak")));
}

// With -Xbatch the program waits for each compilation, so a busy machine does not change their
// share.
TEST_P(JvmRule, WarmUpIsFoundUnlessTheProfilerCausedIt) {
  const Launch cold{.program = {"ColdCode", "800"}, .flags = {"-Xbatch"}};
  EXPECT_THAT(findingsOnAttach(cold), hasCode("jit-warm-up"));
  EXPECT_THAT(findingsOnAttach(cold, {"--recompile"}), Not(hasCode("jit-warm-up")));
}

TEST_P(JvmRule, TheJdksRecordingHasTheSameFindings) {
  const std::string recorder = "-XX:StartFlightRecording=filename=other.jfr";
  EXPECT_THAT(findingsOfOtherRecorder(habit({"collect", "20", "16"}, {recorder})),
              hasHabit("explicit-gc", "tidyUp"));
  EXPECT_THAT(
      findingsOfOtherRecorder(habit({"churn", "30", "38"}, {recorder, "-Xmx48m", "-Xmn6m"})),
      hasCode("heap-too-small"));
}

// Only root can make a cgroup, so the JVM enters it first and then becomes an ordinary user's.
class UnderQuota : public JvmTest {
 protected:
  Outcome recordUnder(const CpuQuota& quota) const {
    run({"chmod", "a+rwx", "."}).orThrow();
    const Words user = geteuid() == 0 ? asUser() : Words();
    return run(javaWithAgent({.program = {"Spin", "60"},
                              .flags = {"-Xint"},
                              .through = quota.entering() + user}))
        .orThrow();
  }

  [[nodiscard]] nlohmann::json quotaInReport() const {
    return nlohmann::json::parse(report("cpu", "profile.jfr")).at("cpu_quota");
  }
};

JLOUPE_RUN_ON(UnderQuota, onUsualJdk(), oldestAndNewestJdk());

TEST_P(UnderQuota, OneThatIsReachedIsFound) {
  const CpuQuota quota(0.05);
  if (!quota.exists()) GTEST_SKIP() << "this machine refuses a cgroup";
  recordUnder(quota);
  EXPECT_EQ(quotaInReport().at("cores"), 0.05);
  EXPECT_THAT(parseFindings(report("findings", "profile.jfr")), hasCode("cpu-throttled"));
}

TEST_P(UnderQuota, OneThatIsNeverReachedIsOnlyShown) {
  const CpuQuota quota(1000);
  if (!quota.exists()) GTEST_SKIP() << "this machine refuses such a cgroup";
  recordUnder(quota);
  EXPECT_EQ(quotaInReport().at("throttled_periods"), 0);
  EXPECT_THAT(run({tool(), "report", "--view", "cpu"}).out,
              HasSubstr("CPU quota    1000 cores, never reached\n"));
  EXPECT_THAT(parseFindings(report("findings", "profile.jfr")), Not(hasCode("cpu-throttled")));
}

}  // namespace
}  // namespace jloupe
