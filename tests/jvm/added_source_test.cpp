// A new source needs its folder, a row of the catalog and a line in the list of sources. The build
// in added_source/ has just those, and its event must reach every output.

#include <nlohmann/json.hpp>

#include "jvm/harness/jvm_test.h"

namespace jloupe {
namespace {

using namespace testing;

TEST_P(Once, AnAddedSourceShowsInHelpQualityPprofAndOtlp) {
  if (jdk().version < 17) GTEST_SKIP() << "the reader needs JDK 17";
  const auto withSource = [&](const Words& words) {
    return run(Words{JLOUPE_BUILD "/tests/added_source/bin/jloupe"} + words).orThrow().out;
  };
  const auto help = AllOf(HasSubstr("each call of Object.wait"), HasSubstr("--waits"));
  EXPECT_THAT(withSource({"record", "--help"}), help);
  EXPECT_THAT(run({tool(), "record", "--help"}).out, Not(HasSubstr("--waits")));

  // The JVM's own threads wait too, with no timeout or a long one.
  withSource(Words{"record", "-e", "cpu,waits", "--waits", "2ms", "--thread", "main", "--label",
                   "shop=a, \"b\"=ü", "--"} +
             java({.program = {"TimedWaits"}}));
  EXPECT_THAT(withSource({"report", "-e", "waits", "--view", "quality"}),
              AllOf(HasSubstr("each call of Object.wait"), HasSubstr("2 ms"),
                    ContainsRegex("7[^\n]*the writer fell behind")));

  const auto totalsBy = [&](const std::string& key) {
    const Words view = {"report", "-e", "waits", "--json", "--view", "labels", "--by", key};
    const nlohmann::json rows = nlohmann::json::parse(withSource(view)).at("rows");
    std::map<std::string, int> totals;
    for (const nlohmann::json& row : rows) totals[row.at("value")] = row.at("total");
    return totals;
  };
  EXPECT_THAT(totalsBy("timeout"), ElementsAre(Pair("2 ms", 30), Pair("3 ms", 10)));
  EXPECT_THAT(totalsBy("class"),
              ElementsAre(Pair("TimedWaits$Blue", 10), Pair("TimedWaits$Red", 30)));
  EXPECT_THAT(totalsBy("shop"), ElementsAre(Pair("a, \"b\"=ü", 40)));

  for (const char* file : {"all.pb.gz", "all.otlp"})
    withSource({"convert", "profile.jfr", "-o", file});
  EXPECT_THAT(
      run({JLOUPE_GO, "tool", "pprof", "-top", "-sample_index=waits", "-tagfocus=timeout=^3 ms$",
           "all.pb.gz"})
          .orThrow()
          .out,
      AllOf(HasSubstr("accounting for 10, 25.00% of 40 total"), HasSubstr("TimedWaits.waitOn")));
  const Words java_reader = {jdk().tool("java"), "-XX:TieredStopAtLevel=1", "-cp",
                             std::string("readers:" JLOUPE_PEERS "/*")};
  const Outcome otlp = run(java_reader + Words{"OtlpProfiles", "all.otlp", "timeout"}).orThrow();
  EXPECT_THAT(linesOf(otlp.out), IsSupersetOf({"waits 2 ms 30", "waits 3 ms 10"}));

  // Other readers take the file, and so does a tool whose catalog lacks the event.
  EXPECT_THAT(run({jdk().tool("jfr"), "print", "profile.jfr"}).orThrow().out, HasSubstr("3 ms"));
  EXPECT_EQ(run(java_reader + Words{"MissionControl", "profile.jfr", "jloupe.EventSample"})
                .orThrow()
                .fact("samples"),
            40);
  EXPECT_EQ(samplesOf("profile.jfr", "waits").in("TimedWaits.waitOn").weight(), 40);
}

}  // namespace
}  // namespace jloupe
