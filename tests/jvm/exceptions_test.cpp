#include "jvm/harness/findings.h"
#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

class Exceptions : public JvmTest {
 protected:
  // A stack ends in the class, just below the frame that made the exception.
  [[nodiscard]] Samples made(const std::string& maker, const std::string& type) const {
    return samplesOf("profile.jfr", "exceptions").where([&](const ReportedSample& sample) {
      return sample.text().ends_with(maker + ";" + type);
    });
  }

  void expectCounts(const Outcome& jvm, bool sees_bare_ones) const {
    const Samples refused = made("Thrower$Order.<init>", "Thrower$Refused");
    EXPECT_NEAR(refused.weight(), jvm.fact("refused"), 0.05 * jvm.fact("refused"))
        << samplesOf("profile.jfr", "exceptions").describe();
    const double bare = sees_bare_ones ? jvm.fact("bare") : 0;
    EXPECT_NEAR(made("Thrower.throwBoth", "Thrower$Bare").weight(), bare, 0.05 * bare);
    EXPECT_EQ(made("Thrower.divideBy", "java.lang.ArithmeticException").weight(),
              jvm.fact("implicit"));
    EXPECT_GT(std::ranges::count(refused.back().kinds, "compiled"), 0) << refused.back();
    const Words warnings = qualityOf("profile.jfr").warnings;
    EXPECT_THAT(warnings, Contains("hot-throws"));
    EXPECT_EQ(std::ranges::count(warnings, "stackless-exceptions"), sees_bare_ones ? 0 : 1);
    EXPECT_THAT(readFile(path("profile.jfr")), Not(HasSubstr("hunter2")));
  }

  Outcome recordOnAttach(const Words& options) const {
    Process jvm =
        start(java({.program = {"Thrower", "30000"},
                    .flags = {"-Xbatch", "-XX:-TieredCompilation", "-XX:+PrintCompilation"}}));
    const std::string pid = idWhenReady(jvm);
    run(Words{tool(), "start", "-e", "exceptions", pid} + options).orThrow();
    takeStep(jvm, path(""), 1);
    run({tool(), "stop", pid}).orThrow();
    return endSurvivor(jvm);
  }
};

JLOUPE_RUN_ON(Exceptions, asOrdinaryUser(oldestAndNewestJdk()), asOrdinaryUser(allJdks()));

TEST_P(Exceptions, FromTheStartAllAreCountedByClassAndLine) {
  for (const char* step : {"step1", "step2"}) writeFile(path(step), "");
  const Recorded recorded =
      record({.program = {"Thrower", "0"}, .options = "event=exceptions", .flags = {"-Xbatch"}});
  expectCounts(recorded.jvm, jdk().version <= kNewestKnownJdk);
  EXPECT_GT(recorded.quality.thinned, 0);
  const int line = lineWith(JLOUPE_SOURCE "/tests/jvm/programs/Thrower.java", "// refuses");
  EXPECT_THAT(parseLines(report("lines", "profile.jfr")),
              Contains(AllOf(Field(&ReportedLine::method, "Thrower$Order.<init>"),
                             Field(&ReportedLine::line, line))));
}

TEST_P(Exceptions, AnAttachKeepsTheCompiledCodeAndSaysWhichItMisses) {
  const Outcome jvm = recordOnAttach({});
  expectCounts(jvm, false);
  const std::string while_recorded = jvm.out.substr(jvm.out.find("ready for 1"));
  EXPECT_THAT(linesOf(while_recorded),
              Not(Contains(AllOf(HasSubstr("Thrower::throwBoth"), HasSubstr("not entrant")))));
}

TEST_P(Exceptions, AnAttachThatRecompilesCountsAll) {
  expectCounts(recordOnAttach({"--recompile"}), true);
}

}  // namespace
}  // namespace jloupe
