// A real OpenTelemetry Collector and real Spark, which only `make soak` builds and fetches.

#include <csignal>
#include <nlohmann/json.hpp>
#include <regex>

#include "jvm/harness/otlp_endpoint.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;

const std::string kFleet = JLOUPE_BUILD "/tests/jvm/fleet";

const std::string kSubmit = JLOUPE_SOURCE "/tests/jvm/fleet/spark/submit";
const std::string kPlugin = JLOUPE_BUILD "/lib/jloupe-spark.jar";

std::vector<Setting> jdkForSpark() {
  std::vector<Setting> jdks = jdksFrom(17);
  std::erase_if(jdks, [](const Setting& each) { return each.jdk.version != 17; });
  return jdks;
}

class WithCollector : public WithEndpoint {};
JLOUPE_RUN_ON(WithCollector, std::vector<Setting>(), onUsualJdk());

TEST_P(WithCollector, ItReceivesTheTotalsOfTheReport) {
  Process endpoint = startEndpoint();
  // The manual's configuration, with free ports.
  const std::string manual = readFile(JLOUPE_SOURCE "/docs/guides/fleet.md");
  std::string settings = manual.substr(manual.find("receivers:"));
  settings = std::regex_replace(settings.substr(0, settings.find("```")),
                                std::regex("localhost:4318"), "127.0.0.1:0");
  settings = std::regex_replace(settings, std::regex("http://pyroscope:4040"), urlOf(endpoint));
  writeFile(path("collector.yaml"), settings + "  telemetry: {metrics: {level: none}}\n");
  Process collector =
      start(withOnly({}) + Words{kFleet + "/collector", "--config=file:collector.yaml",
                                 "--feature-gates=service.profilesSupport"});
  collector.awaitMessage("Everything is ready");
  const std::string log = collector.soFar().err;
  std::smatch address;
  ASSERT_TRUE(
      std::regex_search(log, address, std::regex(R"(Starting HTTP server.*(127\.0\.0\.1:\d+))")))
      << log;

  std::filesystem::copy(JLOUPE_SOURCE "/tests/release-0.1.0/samples.jfr.gz", path("all.jfr.gz"));
  run(withOnly({}) + Words{tool(), "push", "all.jfr.gz", "--to", "http://" + address.str(1)})
      .orThrow();
  collector.signalGroup(SIGTERM);  // It empties its queue first.
  collector.wait().orThrow();
  EXPECT_EQ(acceptedBy(endpoint), reportedOf("all.jfr.gz")) << endpoint.soFar().out;
}

class WithSpark : public JvmTest {
 protected:
  Outcome submit(const Words& options, const Words& arguments = {}) const {
    return run(Words{kSubmit, jdk().tool("java"), kFleet, "--jars", kPlugin, "--conf",
                     "spark.plugins=jloupe.spark.Plugin"} +
               options + Words{"--class", "SlowStage", kFleet + "/job.jar"} + arguments)
        .orThrow();
  }

  // In seconds. Samples without the label are left out.
  std::map<std::string, double> cpuBy(const std::string& key, const Words& filter = {}) const {
    const std::string folder = "jloupe-profiles/" + namesIn(path("jloupe-profiles")).at(0);
    const Outcome report =
        run(Words{tool(), "report", folder, "--json", "--view", "labels", "--by", key} + filter)
            .orThrow();
    const auto table = nlohmann::json::parse(report.out);
    std::map<std::string, double> seconds;
    for (const auto& row : table.at("rows")) {
      if (!row.at("value").is_null())
        seconds[row.at("value")] = row.at("total").get<double>() / 1e9;
    }
    return seconds;
  }
};
JLOUPE_RUN_ON(WithSpark, std::vector<Setting>(), jdkForSpark());

TEST_P(WithSpark, ASlowStageTopsTheReportThoughAnExecutorIsKilled) {
  const Outcome job =
      submit({"--master", "local-cluster[2,1,1024]", "--conf", "spark.jloupe.upload=1s", "--conf",
              "spark.scheduler.minRegisteredResourcesRatio=1", "--conf", "spark.cores.max=2"},
             {"kill"});
  EXPECT_EQ(job.fact("rows"), 250'000);
  EXPECT_THAT(job.err, HasSubstr("Lost executor"));

  const auto stages = cpuBy("stage");
  EXPECT_EQ(std::ranges::max_element(stages, {}, [](const auto& row) { return row.second; })->first,
            "1");
  const Words planted{"--include", "SlowStage.planted"};
  EXPECT_NEAR(cpuBy("stage", planted).at("1"), 6, 0.3);
  EXPECT_NEAR(cpuBy("job", planted).at("1"), 6, 0.3);
  EXPECT_THAT(cpuBy("executor", planted),
              testing::ElementsAre(testing::Key("0"), testing::Key("1")));
  EXPECT_THAT(cpuBy("executor"), IsSupersetOf({testing::Key("driver")}));
  EXPECT_THAT(cpuBy("sql"), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(cpuBy("partition", planted + Words{"--span", "stage 1", "--slower-than", "p75"}),
              testing::Contains(testing::Key("3")));
}

TEST_P(WithSpark, TheJobSucceedsWhateverTheProfilerCannotDo) {
  for (const char* mistake : {"spark.jloupe.options=nonsense", "spark.jloupe.dir=/dev/null/x",
                              "spark.jloupe.dir=none://x"}) {
    const Outcome job = submit({"--master", "local[2]", "--conf", mistake});
    EXPECT_EQ(job.fact("rows"), 250'000);
    EXPECT_THAT(job.err, HasSubstr("and the job goes on")) << mistake;
  }
}

}  // namespace
}  // namespace jloupe
