// Which method and line a sample is charged to, where the JVM's own answer is missing or wrong.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "jvm/harness/findings.h"
#include "jvm/harness/jvm_test.h"
#include "jvm/harness/resources.h"
#include "jvm/harness/running_jvm.h"
#include "unit/agent/native/kernel_version.h"

namespace jloupe {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct CoarseCompiler {
  std::string flag;
  std::string options;
};

double weightWithLeaf(const Samples& samples, const std::string& leaf) {
  return samples.where([&](const ReportedSample& sample) { return sample.stack.back() == leaf; })
      .weight();
}

// A method's first few instructions are known to be its own, and have its first line.
TEST_P(OnEveryJdk, CoarseCodeClaimsOnlyWhatIsKnownAndNamesWhatMayBeInside) {
  for (const auto& [compiler, options] :
       {CoarseCompiler{"-XX:-TieredCompilation", "interval=1ms"},
        CoarseCompiler{"-XX:TieredStopAtLevel=1", "interval=1ms,nocode"}}) {
    SCOPED_TRACE(compiler);
    run(javaWithAgent({.program = {"InlinedLoops"},
                       .options = options,
                       .flags = {compiler, "-Xbatch", "-XX:+UnlockDiagnosticVMOptions",
                                 "-XX:-DebugNonSafepoints",
                                 "-XX:CompileCommand=dontinline,InlinedLoops::loop*"}}))
        .orThrow();
    const Samples samples = samplesOf("profile.jfr").in("InlinedLoops.measure");
    const Samples inlining = samples.in("InlinedLoops.loopInlining");
    EXPECT_GT(weightWithLeaf(inlining, "InlinedLoops.loopInlining (inlined code)"),
              inlining.weight() / 2)
        << samples.describe();
    for (const char* method : {"InlinedLoops.loopAlone", "InlinedLoops.loopCalling"}) {
      EXPECT_GT(weightWithLeaf(samples, method), 0) << samples.describe();
      EXPECT_THAT(samples.in(std::string(method) + " (inlined code)"), IsEmpty());
    }

    const std::string stacks = run({tool(), "convert", "profile.jfr", "-o", "-", "--format",
                                    "collapsed", "--lines", "--include", "InlinedLoops.measure"})
                                   .orThrow()
                                   .out;
    EXPECT_THAT(stacks, AllOf(HasSubstr(".loopInlining;InlinedLoops.loopInlining (inlined code) "),
                              HasSubstr(";InlinedLoops.loopAlone ")));
    EXPECT_THAT(run({tool(), "report", "--include", "InlinedLoops.loopInlining"}).orThrow().out,
                testing::Not(HasSubstr("InlinedLoops.measure:")));
    EXPECT_THAT(
        report("quality", "profile.jfr"),
        testing::ContainsRegex("code\\) in InlinedLoops.loopInlining [^ ]+ may be its own, or "
                               "InlinedLoops.(mix, InlinedLoops.square|square, "
                               "InlinedLoops.mix)\\. "));
  }
}

TEST_P(OnOldestAndNewestJdk, ADivisionIsNeverChargedToAMethodThatHasNone) {
  run(javaWithAgent({.program = {"DivisionBesideXor"},
                     .options = "interval=1ms",
                     .flags = {"-XX:-TieredCompilation", "-Xbatch",
                               "-XX:CompileCommand=dontinline,DivisionBesideXor::loop"}}))
      .orThrow();
  const json result = json::parse(
      run({tool(), "annotate", "--json", "--method", "DivisionBesideXor.loop"}).orThrow().out);
  const json& instructions = result["regions"][0]["instructions"];
  const auto divides = [&](std::size_t index) {
    return instructions[index]["text"].get<std::string>().starts_with("idiv ");
  };
  std::size_t at_divisions = 0;
  for (std::size_t i = 1; i < instructions.size(); ++i) {
    if (divides(i) || divides(i - 1)) at_divisions += instructions[i]["samples"].get<std::size_t>();
    if (!divides(i)) continue;
    EXPECT_EQ(instructions[i]["frames"][0]["method"], "DivisionBesideXor.divide");
  }
  std::size_t charged = 0;
  for (const json& row : result["lines"]) {
    if (row["method"] == "DivisionBesideXor.divide") charged += row["samples"].get<std::size_t>();
  }
  EXPECT_GT(at_divisions, 0);
  EXPECT_GE(charged, at_divisions) << result.dump(1);
}

TEST_P(OnOldestAndNewestJdk, TheDivisionsOfAnUnrolledLoopAreOnTheLineThatDivides) {
  if (jdk().version > kNewestKnownJdk) GTEST_SKIP() << "the agent does not know its own bytecodes";
  run(javaWithAgent({.program = {"UnrolledRemainders"},
                     .options = "interval=1ms",
                     .flags = {"-XX:-TieredCompilation", "-Xbatch",
                               "-XX:CompileCommand=dontinline,UnrolledRemainders::sum"}}))
      .orThrow();
  const json result = json::parse(
      run({tool(), "annotate", "--json", "--method", "UnrolledRemainders.sum"}).orThrow().out);
  const int line = lineWith(JLOUPE_SOURCE "/tests/jvm/programs/UnrolledRemainders.java", "% by;");
  const json& instructions = result["regions"][0]["instructions"];
  int divisions = 0;
  for (const json& instruction : instructions) {
    if (!instruction["text"].get<std::string>().starts_with("idiv ")) continue;
    EXPECT_EQ(instruction["frames"][0]["line"], line) << instruction;
    ++divisions;
  }
  EXPECT_GT(divisions, 0);
  EXPECT_EQ(result["lines"].at(0)["line"], line) << result["lines"];
}

TEST_P(OnOldestAndNewestJdk, AnUnrolledLoopIsNotChargedToTheCallThatWasInlinedLast) {
  for (const char* collector : {"-XX:+UseG1GC", "-XX:+UseSerialGC"}) {
    run(javaWithAgent(
            {.program = {"StrayRecords"},
             .options = "interval=1ms",
             .flags = {collector, "-Xbatch", "-XX:CompileCommand=dontinline,StrayRecords::serve"}}))
        .orThrow();
    const Samples serving = samplesOf("profile.jfr").in("StrayRecords.serve");
    EXPECT_GT(serving.in("StrayRecords.hash").weight() / serving.weight(), 0.8) << collector;
    const std::string listing =
        run({tool(), "annotate", "--method", "StrayRecords.serve", "--json"}).orThrow().out;
    EXPECT_EQ(json::parse(listing)["lines"].at(0)["method"], "StrayRecords.hash") << collector;
  }
}

TEST_P(OnOldestAndNewestJdk, AWaitForAMonitorIsOnTheSynchronizedLineOnEachTier) {
  const std::string place =
      "BlockedOnEachTier.enter:" +
      std::to_string(lineWith(JLOUPE_SOURCE "/tests/jvm/programs/BlockedOnEachTier.java",
                              "The line that waits."));
  run(javaWithAgent({.program = {"BlockedOnEachTier"},
                     .options = "wall=5ms,lock=0",
                     .flags = {"-Xbatch", "-XX:CompileCommand=dontinline,*::enter"}}))
      .orThrow();
  const auto framesOf = [&](const Words& filter) {
    std::set<std::string> frames;
    const Words convert{tool(),     "convert",   "profile.jfr", "-o",     "-",
                        "--format", "collapsed", "--lines",     "--kinds"};
    for (const std::string& stack : linesOf(run(convert + filter).orThrow().out)) {
      const std::size_t start = stack.find("BlockedOnEachTier.enter");
      if (start == std::string::npos) continue;
      frames.insert(stack.substr(start, stack.find_first_of("; ", start) - start));
    }
    return frames;
  };
  const std::set<std::string> tiers{place + "_[0]", place + "_[1]", place + "_[j]"};
  EXPECT_EQ(framesOf({"-e", "lock"}), tiers);
  EXPECT_THAT(framesOf({"--state", "blocked"}), AllOf(Not(IsEmpty()), testing::IsSubsetOf(tiers)));
}

TEST_P(AsOrdinaryUser, ADeletedLibraryKeepsItsNamesAndItsFileIsGivenBackAtStop) {
  Process jvm =
      start(javaWithAgent({.program = {"DeletedLibrary", nativeLibrary("deleted_library")},
                           .options = "interval=1ms"}));
  const std::string pid = idWhenReady(jvm);
  const auto awaitWork = [&] {
    Samples work;
    awaitCondition("the library has run", [&] {
      run({tool(), "dump", pid}).orThrow();
      work = samplesOf("profile.jfr").in("DeletedLibrary.work");
      return work.size() >= 10;
    });
    return work;
  };
  EXPECT_THAT(awaitWork().in("unexported_work"), Not(IsEmpty()));
  EXPECT_THAT(openFilesOf(pid), Contains(HasSubstr("libunpacked.so")));
  run({tool(), "stop", pid}).orThrow();
  EXPECT_THAT(openFilesOf(pid), Each(Not(HasSubstr("libunpacked.so"))));

  // The next recording has not seen the load.
  if (kernelCanRemapFiles()) {
    run({tool(), "start", "-i", "1ms", "-o", "profile.jfr", pid}).orThrow();
    EXPECT_THAT(awaitWork().in("unexported_work"), Not(IsEmpty()));
  }
  endSurvivor(jvm);
}

}  // namespace
}  // namespace jloupe
