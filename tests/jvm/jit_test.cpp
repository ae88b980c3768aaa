// The JIT compiler's reasons, each beside a twin without the problem and against the JVM's own
// logs.

#include <nlohmann/json.hpp>
#include <regex>

#include "jvm/harness/findings.h"
#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;
using Json = nlohmann::json;

int lineOfCase(const std::string& comment) {
  return lineWith(JLOUPE_SOURCE "/tests/jvm/programs/JitCases.java", "// " + comment);
}

// The hottest row that has these members, or null.
Json rowWith(const Json& rows, const Json& members) {
  for (const Json& row : rows) {
    Json patched = row;
    patched.update(members);
    if (patched == row) return row;
  }
  return {};
}

std::ptrdiff_t countLines(const std::string& text, const std::string& first,
                          const std::string& second) {
  return std::ranges::count_if(linesOf(text), [&](const std::string& line) {
    return line.find(second, line.find(first)) != std::string::npos;
  });
}

class Jit : public JvmTest {
 protected:
  // With -Xbatch, what is compiled when does not depend on the machine's load.
  static Launch cases(const Words& names, const Words& flags = {}) {
    return {.program = Words{"JitCases"} + names,
            .options = "interval=1ms",
            .flags = Words{"-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:CompileCommand=quiet",
                           "-XX:CompileCommand=dontinline,JitCases$*::slow",
                           "-XX:CompileCommand=dontinline,JitCases$*::fine"} +
                     flags};
  }

  [[nodiscard]] Json view(const std::string& file = "profile.jfr") const {
    return Json::parse(report("jit", file));
  }

  [[nodiscard]] Json rowsOf(const Launch& launch) const {
    run(javaWithAgent(launch)).orThrow();
    return view()["rows"];
  }
};

class JitOnOneJdk : public Jit {};

JLOUPE_RUN_ON(Jit, asOrdinaryUser(oldestAndNewestJdk()), asOrdinaryUser(knownJdks()));
JLOUPE_RUN_ON(JitOnOneJdk, asOrdinaryUser(onUsualJdk()), asOrdinaryUser(knownJdks(17)));

TEST_P(Jit, EachCallThatStayedHasTheReasonOfPrintInliningAndItsTwinHasNoRow) {
  const Launch launch =
      cases({"Megamorphic", "TooBig", "AlreadyBig", "TooDeep", "Recursive", "Forbidden", "Native"},
            {"-XX:+PrintInlining", "-XX:CompileCommand=dontinline,JitCases$Forbidden::banned"});
  const std::string log = run(javaWithAgent(launch)).orThrow().out;
  const Json rows = view()["rows"];
  SCOPED_TRACE(run({tool(), "report", "--view", "jit"}).out);

  const auto expect = [&](const std::string& holder, const std::string& callee,
                          const std::string& cause, const std::string& words) {
    Json row = rowWith(rows, {{"callee", holder + "." + callee}, {"cause", cause}});
    EXPECT_EQ(row["code"], "not-inlined") << callee;
    EXPECT_GT(countLines(log, holder + "::" + callee + " ", words), 0) << callee;
    return row;
  };
  Json big = expect("JitCases$TooBig", "big", "too big", "hot method too big");
  expect("JitCases$AlreadyBig", "wide", "already compiled big", "already compiled into a big");
  expect("JitCases$Recursive", "sum", "recursive", "recursive inlining");
  expect("JitCases$Forbidden", "banned", "forbidden", "disallowed by");
  expect("java.lang.Thread", "holdsLock", "native", "native method");
  Json deep = rowWith(rows, {{"cause", "too deep"}});
  const std::string deepest = deep.value("callee", "");
  expect("JitCases$TooDeep", deepest.substr(deepest.find('.') + 1), "too deep", "too deep");

  std::smatch size;
  ASSERT_TRUE(std::regex_search(log, size, std::regex(R"(TooBig::big \((\d+ bytes))")));
  EXPECT_EQ(big["reason"], "too big (" + size.str(1) + "; FreqInlineSize is 325)");
  EXPECT_EQ(big["line"], lineOfCase("Too big."));
  EXPECT_EQ(big["inferred"], jdk().version < 11);

  Json call = rowWith(rows, {{"code", "megamorphic"}, {"callee", "JitCases$Shape.area"}});
  EXPECT_EQ(call["line"], lineOfCase("Megamorphic."));
  Words receivers;
  for (const Json& receiver : call["receivers"]) receivers.push_back(receiver["class"]);
  EXPECT_THAT(receivers, UnorderedElementsAre("JitCases$Circle", "JitCases$Box", "JitCases$Ring"));

  for (const Json& row : rows) EXPECT_THAT(row.value("method", ""), Not(EndsWith(".fine")));
}

TEST_P(Jit, AHotMethodThatIsNotOptimizedSaysWhy) {
  const std::string type = jdk().version == 8 ? "uintx" : "intx";
  const Json rows =
      rowsOf(cases({"Huge", "Excluded", "Bailout"},
                   {"-XX:CompileCommand=exclude,JitCases$Excluded::slow",
                    "-XX:CompileCommand=option,JitCases$Bailout::slow," + type + ",MaxNodeLimit,10",
                    "-XX:+LogCompilation", "-XX:LogFile=compilation.log"}));
  SCOPED_TRACE(rows.dump(1));
  const auto rowOf = [&](const std::string& name) {
    return rowWith(rows, {{"code", "never-compiled"}, {"method", "JitCases$" + name}});
  };
  EXPECT_THAT(rowOf("Huge.slow").value("reason", ""), EndsWith("HugeMethodLimit is 8000)"));
  EXPECT_EQ(rowOf("Huge.fine"), Json());
  EXPECT_EQ(rowOf("Excluded.slow")["cause"], "excluded");
  Json bailout = rowOf("Bailout.slow");
  EXPECT_EQ(bailout["cause"], "bailout");
  EXPECT_THAT(readFile(path("compilation.log")),
              HasSubstr("<failure reason='" + bailout.value("words", "no words")));
}

TEST_P(Jit, DeoptimizationsAreCountedAsTheJvmLogsThem) {
  const bool has_events = jdk().version >= 14;
  Launch launch = cases({"Deoptimized"}, {"-XX:+LogCompilation", "-XX:LogFile=compilation.log",
                                          "-XX:CompileCommand=dontinline,JitCases$Deoptimized::*"});
  launch.options = "interval=250us";
  if (has_events) launch.flags.emplace_back("-XX:StartFlightRecording=filename=jdk.jfr");
  const Json rows = rowsOf(launch);
  Json row = rowWith(rows, {{"code", "deoptimization"}, {"method", "JitCases$Deoptimized.pick"}});
  ASSERT_NE(row, Json()) << rows.dump(1);
  EXPECT_EQ(row["cause"], "unstable_if");
  EXPECT_EQ(rowWith(rows, {{"code", "deoptimization"}, {"method", "JitCases$Deoptimized.steady"}}),
            Json());

  // The log has the place of a trap that happened on the line after it.
  const Words log = linesOf(readFile(path("compilation.log")));
  int logged = 0;
  for (std::size_t i = 1; i < log.size(); ++i) {
    if (log[i - 1].starts_with("<uncommon_trap thread="))
      logged += static_cast<int>(countLines(log[i], "Deoptimized", "pick"));
  }
  EXPECT_EQ(row["count"], logged);
  if (!has_events) return;
  const Words print{jdk().tool("jfr"), "print", "--events", "jdk.Deoptimization", "jdk.jfr"};
  EXPECT_EQ(row["count"], countLines(run(print).orThrow().out, "method = ", "Deoptimized.pick"));
}

TEST_P(Jit, OnAttachTheReasonsAreInferredAndTheUsersLogGoesOn) {
  const bool has_log = jdk().version >= 11;
  Process jvm =
      start(java(cases({"wait", "Megamorphic", "TooBig"},
                       has_log ? Words{"-Xlog:jit+compilation=debug:own.log"} : Words())));
  jvm.awaitOutput("ready for 1");
  const std::string pid = std::to_string(jvm.id());
  const auto logOutputs = [&] {
    return has_log ? run({jdk().tool("jcmd"), pid, "VM.log", "list"}).orThrow().out : "";
  };
  const std::string before = logOutputs();
  run({tool(), "start", "-i", "1ms", pid}).orThrow();
  takeStep(jvm, path(""), 1);
  run({tool(), "stop", pid}).orThrow();
  EXPECT_EQ(std::regex_replace(logOutputs(), std::regex(" \\(reconfigured\\)"), ""), before);

  const Json rows = view()["rows"];
  SCOPED_TRACE(rows.dump(1));
  Json big = rowWith(rows, {{"callee", "JitCases$TooBig.big"}});
  EXPECT_EQ(big["cause"], "too big");
  EXPECT_EQ(big["inferred"], true);
  EXPECT_THAT(
      parseFindings(report("findings", "profile.jfr")),
      IsSupersetOf({isFinding("megamorphic", "Megamorphic.slow", lineOfCase("Megamorphic.")),
                    isFinding("not-inlined", "TooBig.slow", lineOfCase("Too big."))}));
}

TEST_P(JitOnOneJdk, ACallThatWasNeverMadeBeforeItsCompilationSaysSo) {
  const Launch launch =
      cases({"NeverExecuted"},
            {"-XX:PerMethodTrapLimit=0",
             "-XX:CompileCommand=dontinline,JitCases$NeverExecuted::step", "-XX:+PrintInlining"});
  const std::string log = run(javaWithAgent(launch)).orThrow().out;
  Json row = rowWith(view()["rows"], {{"callee", "JitCases$NeverExecuted.late"}});
  EXPECT_EQ(row["cause"], "never executed");
  EXPECT_GT(countLines(log, "NeverExecuted::late", row.value("words", "no words")), 0);
}

TEST_P(JitOnOneJdk, AFullCodeCacheAndAJvmThatOnlyInterpretsAreFindings) {
  const auto findingsWith = [&](const Words& flags, const std::string& warning) {
    const Outcome jvm = run(javaWithAgent(cases({"Plain"}, flags))).orThrow();
    EXPECT_THAT(jvm.out + jvm.err, HasSubstr(warning));
    return parseFindings(report("findings", "profile.jfr"));
  };
  // The JVM would end if it filled the cache as it starts, or had no heap for its adapters.
  EXPECT_THAT(findingsWith(
                  {"-Xcomp", "-XX:CompileCommand=compileonly,java.math.*::*",
                   "-XX:CompileCommand=compileonly,JitCases$Excluded::*", "-XX:TieredStopAtLevel=3",
                   "-XX:+SegmentedCodeCache", "-XX:ReservedCodeCacheSize=4160k",
                   "-XX:NonNMethodCodeHeapSize=4m", "-XX:ProfiledCodeHeapSize=32k",
                   "-XX:NonProfiledCodeHeapSize=32k", "-XX:-UseCodeCacheFlushing"},
                  "Compiler has been disabled"),
              Contains(Field(&ReportedFinding::code, "code-cache-full")));
  EXPECT_THAT(findingsWith({"-Xint"}, ""),
              Contains(Field(&ReportedFinding::message, HasSubstr("the JIT compiler is off"))));
}

TEST_P(JitOnOneJdk, ALongQueueIsNamedAndTheCompilersTimeHasItsMethod) {
  const Json rows =
      rowsOf({.program = {"JitCases", "Waiting"},
              .options = "interval=1ms",
              .flags = {"-XX:+UnlockDiagnosticVMOptions", "-XX:-TieredCompilation",
                        "-XX:CICompilerCount=1",
                        "-XX:CompileCommand=RepeatCompilation,JitCases$Waiting::slow,1000000"}});
  EXPECT_EQ(rowWith(rows, {{"method", "JitCases$Waiting.slow"}})["cause"], "queued")
      << rows.dump(1);
  EXPECT_EQ(view()["compiling"][0]["method"], "JitCases$Waiting.slow");
}

TEST_P(JitOnOneJdk, AnnotateAndDiffHaveTheReasonsAndNoJitLeavesThemOut) {
  const auto recordTo = [&](const std::string& file, const Words& flags, const std::string& more) {
    Launch launch = cases({"TooBig", "Megamorphic"}, flags);
    launch.options += more;
    run(javaWithAgent(launch)).orThrow();
    std::filesystem::rename(path("profile.jfr"), path(file));
  };
  recordTo("before.jfr", {}, "");
  recordTo("after.jfr", {"-XX:FreqInlineSize=2000"}, "");
  recordTo("without.jfr", {}, ",nojit");

  EXPECT_THAT(run({tool(), "annotate", "before.jfr", "--method", "*.slow"}).orThrow().out,
              AllOf(ContainsRegex("call[^\n]*megamorphic"),
                    ContainsRegex("call[^\n]*not inlined: too big")));
  EXPECT_THAT(run({tool(), "annotate", "before.jfr", "--method", "*.fine"}).orThrow().out,
              HasSubstr("; trap: bimorphic, maybe_recompile"));
  const Words diff{tool(), "diff", "--base", "before.jfr", "--new", "after.jfr", "--json"};
  const Json changes = Json::parse(run(diff).orThrow().out)["jit"];
  EXPECT_THAT(changes.dump(), AllOf(HasSubstr("TooBig.big"), Not(HasSubstr("Shape.area"))));
  EXPECT_THAT(run({tool(), "report", "without.jfr", "--view", "jit"}).out, HasSubstr("--no-jit"));
  EXPECT_THAT(run({tool(), "report", "before.jfr", "--view", "jit", "--method", "*$Ring.area"}).out,
              HasSubstr("megamorphic call"));
  EXPECT_THAT(report("labels", "without.jfr"), Not(HasSubstr("receiver")));
}

}  // namespace
}  // namespace jloupe
