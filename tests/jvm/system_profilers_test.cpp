#include <nlohmann/json.hpp>

#include "jvm/harness/other_tools.h"

namespace jloupe {
namespace {

using namespace testing;

// The agent records the same JVM, so both must find the same loop at the same addresses.
TEST_P(OnEveryJdk, PerfWithPrintAssemblyFindsTheAgentsHotLoop) {
  if (!clockIsAvailable("perf-user")) GTEST_SKIP() << "This machine refuses perf events.";
  // Two JDKs log to a file, and the others print.
  const bool logs = jdk().version == 11 || jdk().version == 25;
  const Words log_flags = {"-XX:+LogCompilation", "-XX:LogFile=code.log", "-XX:-DisplayVMOutput"};
  const Words perf = {"perf", "record",      "-q", "-k",      "mono",
                      "-e",   "cpu-clock:u", "-c", "1000000", "--"};
  const Recorded recorded =
      record({.program = {"Division", "700"},
              .options = "interval=1ms",
              .flags = Words{"-Xbatch", "-XX:-TieredCompilation", "-XX:+UnlockDiagnosticVMOptions",
                             "-XX:+PrintAssembly"} +
                       (logs ? log_flags : Words{}) +
                       (jdk().version == 11 ? Words{"-XX:PrintAssemblyOptions=intel"} : Words{}),
              .through = withHsdis(jdk(), path("")) + perf});
  if (!logs) writeFile(path("code.log"), recorded.jvm.out);
  writeFile(path("perf.txt"), run({"perf", "script", "--header"}).orThrow().out);

  const auto annotate = [&](const Words& files) {
    return nlohmann::json::parse(
        run(Words{tool(), "annotate", "--json", "--include", "Division.*"} + files).orThrow().out);
  };
  const nlohmann::json own = annotate({})["regions"][0];
  const nlohmann::json joined = annotate({"perf.txt", "--code", "code.log"});
  // Two compilations of the loop may be about as hot, so their order may differ.
  const auto& regions = joined["regions"];
  const auto same_place = std::find_if(regions.begin(), regions.end(), [&](const auto& each) {
    return each["begin"] < own["end"] && each["end"] > own["begin"];
  });
  ASSERT_NE(same_place, regions.end()) << regions;
  const nlohmann::json& region = *same_place;
  EXPECT_EQ(region["method"], own["method"]);
  EXPECT_EQ(region["code_address"], own["code_address"]);
  EXPECT_GT(region["share"], own["share"].get<double>() / 2);
  EXPECT_EQ(joined["samples_on_boundary"], joined["samples_with_code"]);
  EXPECT_THAT(joined["warnings"].dump(), Not(HasSubstr("-file")));

  std::map<std::string, nlohmann::json> by_address;
  for (const auto& instruction : region["instructions"])
    by_address[instruction["address"]] = instruction;
  int divisions = 0;
  for (const auto& instruction : own["instructions"]) {
    const auto same = by_address.find(instruction["address"]);
    if (same == by_address.end()) continue;
    const std::string text = instruction["text"];
    if (text.starts_with('j')) {
      EXPECT_EQ(same->second.value("target", ""), instruction.value("target", "")) << text;
    }
    if (!text.starts_with("idiv")) continue;
    EXPECT_EQ(same->second["frames"], instruction["frames"]);
    ++divisions;
  }
  EXPECT_GT(divisions, 0) << region;
}

TEST_P(OnOneJdk, TheXctraceDriverLeavesARecordingThatTheJdkReads) {
  if (!clockIsAvailable("perf-user")) GTEST_SKIP() << "This machine refuses perf events.";
  // Without -Xbatch, a busy machine leaves the loop in the interpreter, which has no Java names.
  const Outcome outcome = run(withXctrace(path("")) + Words{tool(), "record", "--xctrace", "--"} +
                              java({.program = {"Division", "500"}, .flags = {"-Xbatch"}}))
                              .orThrow();
  // Whether a sample lands on the division or after it depends on the CPU.
  EXPECT_THAT(outcome.out, ContainsRegex("Division.(divide|sumOfQuotients)"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("not from one run")));
  const Samples samples = samplesOf("profile.jfr");
  EXPECT_GT(samples.in("Division.sumOfQuotients").weight(), 200 * kMillisecond);
  EXPECT_EQ(countWithJfr("profile.jfr", installedJdks().back()), samples.size());
}

}  // namespace
}  // namespace jloupe
