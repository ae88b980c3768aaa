// The findings about calls and waits, each on a program that has the problem and on a near miss.

#include <nlohmann/json.hpp>

#include "jvm/harness/findings.h"
#include "jvm/harness/jvm_test.h"

namespace jloupe {
namespace {

using namespace testing;

class RuleOnProgram : public JvmTest {
 protected:
  [[nodiscard]] std::vector<ReportedFinding> findingsOf(const Launch& launch,
                                                        const Words& filter = {}) const {
    run(javaWithAgent(launch)).orThrow();
    return parseFindings(
        run(Words{tool(), "report", "--view", "findings", "--json"} + filter).orThrow().out);
  }

  // The line that ends in the comment.
  static int markedLine(const std::string& program, const std::string& mark) {
    return lineWith(JLOUPE_SOURCE "/tests/jvm/programs/" + program + ".java", "// " + mark);
  }
};

class CallRule : public RuleOnProgram {};

TEST_P(CallRule, NamesTheLineAndSparesTheNearMiss) {
  std::string code = GetParam().variant;
  std::ranges::replace(code, '_', '-');
  // The JVM's start has findings of its own.
  const auto findingsOfJob = [&](const std::string& way) {
    return findingsOf(
        {.program = {"CostlyCalls", code, way}, .options = "interval=1ms,event=cpu,alloc"},
        {"--thread", "job"});
  };
  EXPECT_THAT(findingsOfJob("problem"),
              Contains(isFinding(code, "CostlyCalls.", markedLine("CostlyCalls", code))));
  EXPECT_THAT(findingsOfJob("near-miss"), Not(Contains(Field(&ReportedFinding::code, code))));
}

const Words kCallCodes{"exceptions", "regex_compile", "boxing",        "collection_growth",
                       "reflection", "logging",       "class_loading", "linear_search"};
JLOUPE_RUN_ON(CallRule, withVariants(asOrdinaryUser(onUsualJdk()), kCallCodes),
              withVariants(asOrdinaryUser(jdksFrom(11)), kCallCodes));

class WaitRule : public RuleOnProgram {};

TEST_P(WaitRule, NamesTheLineAndSparesTheNearMiss) {
  const std::string& variant = GetParam().variant;
  const std::string job = variant.substr(0, variant.find('_'));
  const std::string code = job == "lock" ? "lock-contention" : "pool-exhausted";
  const std::string events = variant.ends_with("_measured") ? "event=lock" : "wall=5ms";
  EXPECT_THAT(findingsOf({.program = {"CostlyWaits", job, "problem"}, .options = events}),
              Contains(isFinding(code, "CostlyWaits.", markedLine("CostlyWaits", job))));
  EXPECT_THAT(findingsOf({.program = {"CostlyWaits", job, "near-miss"}, .options = events}),
              Not(Contains(Field(&ReportedFinding::code, code))));
}

const Words kWaitJobs{"lock", "lock_measured", "connections", "threads"};
JLOUPE_RUN_ON(WaitRule, withVariants(asOrdinaryUser(onUsualJdk()), kWaitJobs),
              withVariants(asOrdinaryUser(allJdks()), kWaitJobs));

TEST_P(Once, TheJdksRecordingShowsAnExhaustedPool) {
  run(java({.program = {"CostlyWaits", "connections", "problem"},
            .flags = {"-XX:StartFlightRecording=filename=jdk.jfr"}}))
      .orThrow();
  const int line = lineWith(JLOUPE_SOURCE "/tests/jvm/programs/CostlyWaits.java", "// connections");
  EXPECT_THAT(parseFindings(report("findings", "jdk.jfr")),
              Contains(isFinding("pool-exhausted", "CostlyWaits.borrow", line)));
}

TEST_P(AsOrdinaryUser, TheSummaryOfWallTimeLeavesOutIdleThreadsAndCountsThem) {
  run(javaWithAgent({.program = {"CostlyWaits", "lock", "near-miss"}, .options = "event=wall"}))
      .orThrow();
  const auto summary = nlohmann::json::parse(report("summary", "profile.jfr"));
  const Samples consumers = samplesOf("profile.jfr").in("CostlyWaits.consume");
  EXPECT_GE(summary["idle"]["threads"], 3);
  EXPECT_GE(summary["idle"]["total"], consumers.inState("parked").weight());
  EXPECT_EQ(summary["mine"][0]["method"], "CostlyWaits.askBackEnd");
  EXPECT_EQ(summary["mine"][0]["callee"], "java.lang.Thread.sleep");
  // A consumer also runs, as when it loads the queue's classes. Only that time may be listed.
  for (const auto& line : summary["mine"]) {
    if (line["method"] != "CostlyWaits.consume") continue;
    EXPECT_LE(line["charged"], consumers.weight() - consumers.inState("parked").weight());
  }
  EXPECT_THAT(run({tool(), "report"}).orThrow().out, HasSubstr("threads that only wait for work"));
}

// The oracle knows each problem by a word in some frame's name, and sums the samples by itself.
class RealProgram : public RuleOnProgram {};

TEST_P(RealProgram, HasNoFindingThatItsSamplesDoNotBearOut) {
  const std::map<std::string, Words> signs{
      {"exceptions", {"Throwable", "xception"}},
      {"regex-compile", {"Pattern.compile"}},
      {"boxing", {".valueOf"}},
      {"collection-growth", {".grow", ".resize", ".transfer", ".ensureCapacity"}},
      {"reflection", {"reflect", "java.lang.Class.get"}},
      {"logging", {"Logger"}},
      {"class-loading", {"Loader", "forName", "SystemDictionary", "link_class", "Lookup.define"}},
      {"linear-search", {"contains", "ndexOf", "remove"}},
      {"jit-warm-up", {""}}};
  std::filesystem::create_directory(path("sources"));
  for (const std::string name : {"Cpu", "CostlyCalls", "CostlyWaits"})
    std::filesystem::copy(JLOUPE_SOURCE "/tests/jvm/programs/" + name + ".java", path("sources"));
  for (const std::string jar : {"h2", "lucene-core"})
    std::filesystem::copy(peerJar(jar), path(jar + ".jar"));
  const std::vector<ReportedFinding> findings =
      findingsOf({.program = {"OneProgram", GetParam().variant, "1500"},
                  .options = "interval=2ms",
                  .flags = {"-cp", "soak:classes:h2.jar:lucene-core.jar"}});
  const Samples samples = samplesOf("profile.jfr");
  ASSERT_GT(samples.size(), 500);
  for (const ReportedFinding& finding : findings) {
    if (finding.code == "allocation-pressure") {
      const nlohmann::json cpu = nlohmann::json::parse(report("cpu", "profile.jfr"));
      const double of_cpu = cpu.at("roles").at("gc").get<double>() / cpu.at("total").get<double>();
      const double of_time =
          cpu.at("gc_pauses").at("time").get<double>() / cpu.at("duration").get<double>();
      EXPECT_LE(finding.share, std::max(of_cpu, of_time) + 1e-3) << finding;
      continue;
    }
    ASSERT_TRUE(signs.contains(finding.code)) << finding;
    const Samples with_sign = samples.where([&](const ReportedSample& sample) {
      return std::ranges::any_of(signs.at(finding.code), [&](const std::string& sign) {
        return sample.text().find(sign) != std::string::npos;
      });
    });
    EXPECT_LE(finding.share, with_sign.weight() / samples.weight() + 1e-9) << finding;
  }
}

const Words kRealPrograms{"Compilation", "Database", "Search"};
JLOUPE_RUN_ON(RealProgram, withVariants(asOrdinaryUser(onUsualJdk()), kRealPrograms),
              withVariants(asOrdinaryUser(jdksFrom(17)), kRealPrograms));

}  // namespace
}  // namespace jloupe
