// Allocations, live objects and locks.

#include <nlohmann/json.hpp>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/locks.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

nlohmann::json firstRowOf(const Outcome& report) {
  return nlohmann::json::parse(report.out).at("rows").at(0);
}

TEST_P(OnJdk11AndLater, BytesAndObjectsOfSmallAndHugeAllocationsAreWhatTheJvmCounted) {
  const Outcome jvm =
      run(javaWithAgent({.program = {"TwoSites", "200"}, .options = "alloc=32k"})).orThrow();
  const auto totalOf = [&](const char* event, const char* site, const char* type) {
    const nlohmann::json row = firstRowOf(
        run({tool(), "report", "--view", "classes", "--json", "-e", event, "--include", site}));
    EXPECT_EQ(row.at("class"), type);
    return row.at("total").get<double>();
  };
  EXPECT_NEAR(totalOf("alloc", "TwoSites.small", "TwoSites$Small") / jvm.fact("small"), 1, 0.05);
  EXPECT_NEAR(totalOf("alloc", "TwoSites.huge", "byte[]") / jvm.fact("huge"), 1, 0.05);
  EXPECT_NEAR(totalOf("alloc-objects", "TwoSites.small", "TwoSites$Small") / jvm.fact("smalls"), 1,
              0.05);
  EXPECT_NEAR(totalOf("alloc-objects", "TwoSites.huge", "byte[]") / jvm.fact("huges"), 1, 0.05);
}

// The variant is a collector. A young generation of 32 MB makes TLABs of about 512 KB.
class UnderCollector : public JvmTest {};

JLOUPE_RUN_ON(UnderCollector, withVariants(mainJdks(11), {"G1"}),
              withVariants(jdksFrom(11), {"G1", "Serial", "Parallel", "Z", "Shenandoah"}));

TEST_P(UnderCollector, SitesOfAllSizesGetTheBytesThatTheyAllocated) {
  const Words flags{"-XX:+Use" + GetParam().variant + "GC", "-Xmx256m", "-Xmn32m"};
  if (run(java({.program = {"-version"}, .flags = flags})).status != 0) {
    GTEST_SKIP() << "in this JDK the collector is missing or experimental";
  }
  const auto [jvm, samples, quality] =
      record({.program = {"MixedSizes", "1500", "1"}, .options = "alloc", .flags = flags});
  // A site has 3,000 samples, so chance moves it by 1.8%, and the sum by 0.9%.
  double allocated = 0;
  for (const std::string site : {"tiny", "small", "large", "huge"}) {
    EXPECT_NEAR(samples.in("MixedSizes." + site).weight() / jvm.fact(site), 1, 0.15) << site;
    allocated += jvm.fact(site);
  }
  EXPECT_NEAR(samples.in("MixedSizes.allocate").weight() / allocated, 1, 0.06);
}

TEST_P(Once, PastTheRateLimitSamplesAreCountedAndTheTotalHolds) {
  if (jdk().version < 11) GTEST_SKIP() << "this JDK has no heap sampler";
  const Outcome jvm =
      run(javaWithAgent({.program = {"TwoSites", "100"}, .options = "alloc=1k"})).orThrow();
  EXPECT_GT(qualityOf("profile.jfr").thinned, 10'000U);
  const nlohmann::json row = firstRowOf(run({tool(), "report", "--view", "classes", "--json"}));
  EXPECT_NEAR(row.at("total").get<double>() / jvm.fact("small"), 1, 0.15);
}

TEST_P(OnEveryJdk, AllocationsAreRefusedOnlyOnJdk8AndTheOtherEventsGoOn) {
  const auto [jvm, samples, quality] =
      record({.program = {"Spin", "100"}, .options = "event=cpu+alloc"});
  EXPECT_THAT(samples.in("Spin.spin"), Not(IsEmpty()));
  EXPECT_EQ(jvm.err.find("need JDK 11") != std::string::npos, jdk().version == 8) << jvm.err;
}

void expectTheLeak(const Samples& live) {
  const Samples leaked = live.in("Leaky.leak").in("long[]");
  EXPECT_NEAR(leaked.weight() / 40e6, 1, 0.5);
  EXPECT_GT(leaked.weight(), 0.8 * live.weight()) << live.describe();
  EXPECT_THAT(live.in("Leaky.litter"), IsEmpty());
}

TEST_P(OnJdk11AndLater, ALeakTopsItsReportAndGarbageIsAbsent) {
  const Words collector = jdk().version >= 17 ? Words{"-XX:+UseZGC"} : Words{};
  expectTheLeak(record({.program = {"Leaky"}, .options = "live=128k", .flags = collector}).samples);
  const nlohmann::json row = firstRowOf(run({tool(), "report", "--view", "classes", "--json"}));
  EXPECT_EQ(row.at("class"), "long[]");
  EXPECT_GT(row.at("mean_age"), 200 * kMillisecond);
  EXPECT_GE(row.at("greatest_age"), row.at("mean_age"));
}

TEST_P(OnJdk11AndLater, ALeakIsFoundOnAttachAlsoInALaterChunk) {
  Process jvm = start(java({.program = {"Leaky", "wait"}, .flags = {"-Xcheck:jni"}}));
  const std::string pid = idWhenReady(jvm);
  run({tool(), "record", "-e", "live,lock", "-d", "50ms", "-o", "first.jfr", pid}).orThrow();
  const std::string options = "\"start,live=128k,livegc,chunksize=1,file=profile.jfr\"";
  run({jdk().tool("jcmd"), pid, "JVMTI.agent_load", agent(), options}).orThrow();
  takeStep(jvm, path(""), 1);
  run({tool(), "dump", pid}).orThrow();
  run({tool(), "stop", pid}).orThrow();
  expectTheLeak(samplesOf("profile.jfr"));
  EXPECT_THAT(endSurvivor(jvm).out, Not(HasSubstr("WARNING")));
}

TEST_P(OnEveryJdk, EachKindOfLockHasTheTimeThatItWasWaitedFor) {
  const auto [jvm, samples, quality] = record({.program = {"HeldLocks"}, .options = "lock"});
  expectWaitsOfHeldLocks(jvm, samples);
  EXPECT_THAT(jvm.out + jvm.err, Not(HasSubstr("warning")));
}

TEST_P(OnOneJdk, LocksAreFollowedOnAttachAndShortWaitsAreLeftOut) {
  Process jvm = start(java({.program = {"HeldLocks", "wait"}, .flags = {"-Xcheck:jni"}}));
  const std::string pid = idWhenReady(jvm);
  run({tool(), "record", "-e", "lock", "-d", "50ms", "-o", "first.jfr", pid}).orThrow();
  run({tool(), "start", "-e", "lock", "--lock", "100ms", pid}).orThrow();
  takeStep(jvm, path(""), 1);
  run({tool(), "stop", pid}).orThrow();
  const Outcome outcome = endSurvivor(jvm);
  const Samples samples = samplesOf("profile.jfr");
  expectWaitsOfHeldLocks(outcome, samples);
  EXPECT_THAT(samples, Each(Field(&ReportedSample::weight, Ge(100 * kMillisecond))));
  EXPECT_THAT(afterLauncher(outcome.out), Not(ContainsRegex("WARNING|warning")));
}

TEST_P(OnOneJdk, ALightlyContendedMonitorShowsNoMoreWaitingThanItsThreadsSaw) {
  for (const char* threshold : {"lock=0", "lock=10us"}) {
    const Outcome jvm =
        run(javaWithAgent({.program = {"Contenders", "4", "20000", "500"}, .options = threshold}))
            .orThrow();
    const nlohmann::json report = nlohmann::json::parse(
        run({tool(), "report", "--json", "--include", "Contenders.takeTurns"}).orThrow().out);
    EXPECT_LE(report.at("total"), 1.1 * jvm.fact("waited")) << threshold;
  }
}

TEST_P(OnOneJdk, JavacWritesTheSameBytesUnderAllEventsAndOtherReadersAgree) {
  const std::string programs = JLOUPE_SOURCE "/tests/jvm/programs/";
  const std::string all = "-J-agentpath:" + agent() +
                          "=start,event=cpu+wall+alloc+live+lock,interval=2ms,alloc=16k,lock=0";
  for (const auto& [folder, flag] :
       {std::pair("bare", std::string("-g")), std::pair("recorded", all)}) {
    std::filesystem::create_directory(path(folder));
    run({jdk().tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", flag, "-d", folder, "-sourcepath",
         programs, programs + "HeldLocks.java"})
        .orThrow();
  }
  ASSERT_THAT(namesIn(path("bare")), Contains("HeldLocks.class"));
  run({"diff", "--recursive", "bare", "recorded"}).orThrow();
  if (jdk().version < 17) return;

  const auto ownReport = [&](const char* event) {
    return nlohmann::json::parse(run({tool(), "report", "--json", "-e", event}).orThrow().out);
  };
  const auto jfrconvTotal = [&](const Words& options) {
    run(Words{jdk().tool("java"), "-jar", std::string(JLOUPE_PEERS "/jfr-converter.jar")} +
        options + Words{"profile.jfr", "peer.collapsed"})
        .orThrow();
    return nlohmann::json::parse(run({tool(), "report", "--json", "peer.collapsed"}).orThrow().out)
        .at("total");
  };
  EXPECT_EQ(jfrconvTotal({"--alloc", "--total"}), ownReport("alloc").at("total"));
  EXPECT_EQ(jfrconvTotal({"--live"}), ownReport("live").at("samples"));
  EXPECT_EQ(jfrconvTotal({"--wall"}).get<double>() * 2 * kMillisecond,
            ownReport("wall").at("total"));
  const Outcome control =
      run({usualJdk().tool("java"), "-cp", std::string("readers:" JLOUPE_PEERS "/*"),
           "MissionControl", "profile.jfr", "jdk.ObjectAllocationSample"});
  EXPECT_EQ(control.fact("samples"), ownReport("alloc").at("samples")) << control.err;
  run({jdk().tool("jfr"), "print", "--stack-depth", "1", "profile.jfr"}).orThrow();
}

TEST_P(Once, TheAllocationsAndLocksOfOtherProfilersAreRead) {
  if (jdk().version < 17) GTEST_SKIP() << "this JDK has no allocation samples";
  const std::string peer = asyncProfiler("start,alloc=64k,lock=0,file=other.jfr");
  for (const std::string& flag :
       {peer, std::string("-XX:StartFlightRecording=settings=profile,filename=other.jfr")}) {
    SCOPED_TRACE(flag);
    const Outcome waiting = run(java({.program = {"HeldLocks"}, .flags = {flag}})).orThrow();
    const Samples waits = samplesOf("other.jfr", "lock");
    EXPECT_GT(waits.in("HeldLocks$Monitor").weight(), 0.9 * waiting.fact("monitor-at-least"));
    EXPECT_THAT(waits.on("reentrant"), Not(IsEmpty()));
    EXPECT_THAT(waits.on("queue").in("java.util.concurrent.LinkedBlockingQueue.poll"), IsEmpty());

    run(java({.program = {"TwoSites", "60"}, .flags = {flag}})).orThrow();
    EXPECT_GT(samplesOf("other.jfr", "alloc").in("TwoSites.small").in("TwoSites$Small").weight(),
              10e6);
  }
}

}  // namespace
}  // namespace jloupe
