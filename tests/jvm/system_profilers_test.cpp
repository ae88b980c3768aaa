#include <map>
#include <nlohmann/json.hpp>

#include "jvm/harness/other_tools.h"

namespace jloupe {
namespace {

using namespace testing;

// The instructions of Division's compiled code, by address. Each names the code that holds it.
using Instructions = std::map<std::string, nlohmann::json>;

Instructions instructionsOfDivision(const nlohmann::json& annotated) {
  Instructions instructions;
  for (const nlohmann::json& region : annotated["regions"]) {
    if (region["kind"] != "compiled" || !region.value("method", "").starts_with("Division."))
      continue;
    for (nlohmann::json instruction : region["instructions"]) {
      instruction["code"] = {region["method"], region["code_address"]};
      // A region's margin may repeat the instructions of its neighbour.
      const std::string address = instruction["address"];
      if (!instruction.contains("margin") || !instructions.contains(address)) {
        instructions[address] = instruction;
      }
    }
  }
  return instructions;
}

double shareBetween(const Instructions& instructions, const std::string& begin,
                    const std::string& end) {
  double inside = 0;
  double all = 0;
  for (const auto& [address, instruction] : instructions) {
    all += instruction["value"].get<double>();
    if (address >= begin && address < end) inside += instruction["value"].get<double>();
  }
  return inside / all;
}

// The agent records the same JVM, so both must find the same loop at the same addresses.
TEST_P(OnOldestAndNewestJdk, PerfWithPrintAssemblyFindsTheAgentsHotLoop) {
  if (!clockIsAvailable("perf-user")) GTEST_SKIP() << "This machine refuses perf events.";
  // Two JDKs log to a file, and the others print.
  const bool logs = jdk().version == 11 || jdk().version == 25;
  const Words log_flags = {"-XX:+LogCompilation", "-XX:LogFile=code.log", "-XX:-DisplayVMOutput"};
  // At the agent's own period, perf can keep step with the agent's signal handler and see only
  // that.
  const Words perf = {"perf", "record",      "-q", "-k",     "mono",
                      "-e",   "cpu-clock:u", "-c", "618034", "--"};
  // In an unrolled loop C2 may give a division no debug info, which only the agent makes up for.
  const Recorded recorded =
      record({.program = {"Division", "700"},
              .options = "interval=1ms",
              .flags = Words{"-Xbatch", "-XX:-TieredCompilation", "-XX:+UnlockDiagnosticVMOptions",
                             "-XX:LoopMaxUnroll=1", "-XX:+PrintAssembly"} +
                       (logs ? log_flags : Words{}) +
                       (jdk().version == 11 ? Words{"-XX:PrintAssemblyOptions=intel"} : Words{}),
              .through = withHsdis(jdk(), path("")) + perf});
  if (!logs) writeFile(path("code.log"), recorded.jvm.out);
  writeFile(path("perf.txt"), run({"perf", "script", "--header"}).orThrow().out);

  const auto annotate = [&](const Words& files) {
    return nlohmann::json::parse(
        run(Words{tool(), "annotate", "--json", "--top", "0", "--include", "Division.*"} + files)
            .orThrow()
            .out);
  };
  const nlohmann::json own = annotate({});
  const nlohmann::json joined = annotate({"perf.txt", "--code", "code.log"});
  EXPECT_EQ(joined["samples_on_boundary"], joined["samples_with_code"]);
  EXPECT_THAT(joined["warnings"].dump(), Not(HasSubstr("-file")));

  // Stray samples decide where each side cuts its regions, and only the agent sees the code that
  // Division calls. So the shares are of the same addresses, within the same compiled methods.
  const Instructions ours = instructionsOfDivision(own);
  const Instructions theirs = instructionsOfDivision(joined);
  const std::string begin = own["regions"][0]["begin"];
  const std::string end = own["regions"][0]["end"];
  // With 700 and 1,100 samples, that is five standard errors.
  EXPECT_NEAR(shareBetween(theirs, begin, end), shareBetween(ours, begin, end), 0.12);

  int divisions = 0;
  for (const auto& [address, instruction] : ours) {
    const auto same = theirs.find(address);
    if (address < begin || address >= end || same == theirs.end()) continue;
    EXPECT_EQ(same->second["code"], instruction["code"]);
    const std::string text = instruction["text"];
    if (text.starts_with('j')) {
      EXPECT_EQ(same->second.value("target", ""), instruction.value("target", "")) << text;
    }
    if (!text.starts_with("idiv")) continue;
    EXPECT_EQ(same->second["frames"], instruction["frames"]);
    ++divisions;
  }
  EXPECT_GT(divisions, 0) << joined["regions"][0];
}

TEST_P(OnOneJdk, TheXctraceDriverLeavesARecordingThatTheJdkReads) {
  if (!clockIsAvailable("perf-user") || !perfMayRecord(path("")))
    GTEST_SKIP() << "This machine refuses perf events.";
  // Without -Xbatch, a busy machine leaves the loop in the interpreter, whose frames have no names.
  const Outcome outcome =
      run(withXctrace(path("")) + Words{tool(), "record", "--xctrace", "--"} +
          java({.program = {"Division", "500"},
                .flags = {"-Xbatch", "-XX:-TieredCompilation",
                          "-XX:CompileCommand=dontinline,Division::sumOfQuotients"}}))
          .orThrow();
  // Whether a sample lands on the division or after it depends on the CPU.
  EXPECT_THAT(outcome.out, ContainsRegex("Division.(divide|sumOfQuotients)"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("not from one run")));
  const Samples samples = samplesOf("profile.jfr");
  EXPECT_GT(samples.in("Division.sumOfQuotients").weight(), 300 * kMillisecond);
  EXPECT_EQ(countWithJfr("profile.jfr", usualJdk()), samples.size());
}

}  // namespace
}  // namespace jloupe
