// docs/guides/slow-service.md: a Spring Boot service with Jackson and H2, on attach and under load.

#include <nlohmann/json.hpp>

#include "jvm/harness/findings.h"
#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

class SlowService : public JvmTest {
 protected:
  // C2 takes a minute to settle, so only `make soak` waits for it.
  static bool hasC2() { return GetParam().variant == "tiered"; }

  // Records a warm service for as long as it takes to answer some requests.
  void recordShop(const std::string& build) const {
    std::filesystem::copy(JLOUPE_BUILD "/tests/jvm/" + build + "/target/shop.jar",
                          path(build + ".jar"));
    const std::string tiers = hasC2() ? "-XX:TieredStopAtLevel=4" : "-XX:TieredStopAtLevel=1";
    // Without C2 the rest of a request is so slow that half of the prices throw too little for a
    // finding.
    writeFile(path("prices.sql"),
              hasC2() ? "select 1;" : "update product set price = 'on request';");
    Process shop = start({jdk().tool("java"), tiers, "-jar", build + ".jar", "--server.port=0",
                          "--spring.sql.init.data-locations=file:prices.sql"});
    const std::string pid = idWhenReady(shop);
    const std::string port = std::to_string(std::lround(shop.soFar().fact("port")));
    const auto load = [&](int requests) {
      run({jdk().tool("java"), "-XX:TieredStopAtLevel=1", "-cp", "shop", "Load", port,
           std::to_string(requests)})
          .orThrow();
    };
    load(hasC2() ? 100'000 : 1000);
    run({tool(), "start", "-e", "cpu,alloc", "-i", "1ms", pid}).orThrow();
    load(hasC2() ? 5000 : 1000);
    run({tool(), "stop", pid}).orThrow();
    endSurvivor(shop);
  }

  static Matcher<ReportedFinding> isPlanted(const std::string& code, const std::string& type,
                                            const std::string& statement) {
    const std::string source =
        JLOUPE_SOURCE "/examples/shop/src/main/java/com/example/shop/" + type + ".java";
    return isFinding(code, "com.example.shop." + type + ".", lineWith(source, statement));
  }
};

TEST_P(SlowService, ItsThreeProblemsAreTheFirstFindings) {
  recordShop("shop");
  std::vector<ReportedFinding> findings = parseFindings(report("findings", "profile.jfr"));
  findings.resize(3);
  EXPECT_THAT(findings, UnorderedElementsAre(
                            isPlanted("regex-compile", "SearchService", "code.matches(CODE);"),
                            isPlanted("exceptions", "PriceService", "Integer.parseInt(price);"),
                            isPlanted("logging", "AuditService", "code, shelf);")));
  for (const ReportedFinding& finding : findings) {
    EXPECT_THAT(run({"env", "PATH=bin:/bin", "sh", "-c", finding.command}).orThrow().out,
                HasSubstr(finding.method));
  }

  const auto mine = nlohmann::json::parse(report("mine", "profile.jfr"));
  EXPECT_EQ(mine["your_code"], nlohmann::json{"com.example.shop.*"});
  const std::string summary = run({tool(), "report"}).orThrow().out;
  EXPECT_LE(linesOf(summary).size(), 23) << summary;
  EXPECT_THAT(summary, AllOf(HasSubstr("SearchService.valid:"), HasSubstr("PriceService.parse:"),
                             HasSubstr("AuditService.shown:")));
}

TEST_P(SlowService, TheyAreGoneOnceTheyAreFixed) {
  recordShop("fixed-shop");
  ASSERT_THAT(samplesOf("profile.jfr").in("com.example.shop.ShelfController.offers"),
              SizeIs(Gt(50)));
  EXPECT_THAT(
      parseFindings(report("findings", "profile.jfr")),
      Each(Field(&ReportedFinding::code, Not(AnyOf("regex-compile", "exceptions", "logging")))));
}

JLOUPE_RUN_ON(SlowService, withVariants(asOrdinaryUser(onUsualJdk()), {"c1"}),
              withVariants(asOrdinaryUser(jdksFrom(17)), {"tiered"}));

}  // namespace
}  // namespace jloupe
