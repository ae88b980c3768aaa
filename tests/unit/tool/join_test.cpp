#include "unit/tool/other_tools.h"

namespace jloupe::tool {
namespace {

// The address 0x10000 holds App.first from second 2, and App.second from second 6.
class Join : public OtherTools {
 protected:
  Join() {
    write("log", hotspotLog(armMethod("first", 1, 2000) + armMethod("caller", 2, 2000, 0x20000) +
                            armMethod("second", 3, 6000)));
    write("toc", xctraceContents());
    std::string rows;
    for (const auto& [millis, leaf] : {std::pair(100, 0x10001),
                                       {3000, 0x10001},
                                       {5990, 0x10001},
                                       {7000, 0x10005},
                                       {8000, 0x20005}}) {
      rows += xctraceRow(
          millis * kMillisecond,
          fmt::format(R"(<weight>1000</weight><backtrace><frame name="{0:#x}" addr="{0:#x}"/>)"
                      R"(<frame name="0x20004" addr="0x20004"/></backtrace>)",
                      leaf),
          rows.empty());
    }
    write("table", xctraceTable(rows));
  }

  std::vector<std::string> leavesOf(const std::string& files) {
    std::vector<std::string> leaves;
    const auto report = ask("report --view samples " + files);
    for (const auto& row : report["rows"]) leaves.push_back(row["stack"].back());
    return leaves;
  }

  std::vector<std::string> warningsOf(const std::string& files) {
    return column(ask("annotate " + files)["warnings"], "code");
  }
};

TEST_F(Join, WithOneClockEachSampleGetsTheCodeOfItsTime) {
  EXPECT_THAT(leavesOf("table toc --code log"),
              ElementsAre("0x10001", "App.divide", "[ambiguous code]", "App.second", "App.caller"));
  const auto row = ask("report --view samples table toc log")["rows"][1];
  EXPECT_EQ(row["stack"], R"(["App.caller", "App.divide", "App.first", "App.divide"])"_json);
  EXPECT_THAT(column(row["frames"], "line"), ElementsAre("16", "22", "16", "22"));
  EXPECT_EQ(ask("annotate table toc --code log")["join"],
            R"({"matched": 3, "ambiguous": 1, "unmatched": 1})"_json);
  EXPECT_THAT(shell("jloupe convert table toc --code log -o x.html").err,
              HasSubstr("Matched 3 of the 5 samples"));
  EXPECT_THAT(warningsOf("table toc log"), Not(Contains("unrelated-file")));
}

TEST_F(Join, WithoutOneClockAReusedAddressIsAmbiguous) {
  EXPECT_THAT(leavesOf("table --code log"),
              ElementsAre("[ambiguous code]", "[ambiguous code]", "[ambiguous code]",
                          "[ambiguous code]", "App.caller"));
  EXPECT_THAT(warningsOf("table --code log"), Contains("ambiguous-code"));
  EXPECT_THAT(warningsOf("table"), IsSupersetOf({"nameless-code", "no-code"}));
}

TEST_F(Join, PerfsHeaderGivesTheClock) {
  const std::string samples =
      "java 7/8 103.0: 5 cycles: 10004 [unknown] (/tmp/perf-7.map)\n"
      "java 7/8 107.0: 5 cycles: 10004 int App.second(int) (/tmp/perf-7.map)\n";
  write("p",
        "# reference time: 2023-11-14 22:13:20.000000 = 1700000000.000000 (TOD) = 100.000000000 "
        "(monotonic)\n" +
            samples);
  EXPECT_THAT(leavesOf("p --code log"), ElementsAre("App.first", "App.second"));
  write("p", samples);
  EXPECT_THAT(leavesOf("p --code log"), Each("[ambiguous code]"));
}

TEST_F(Join, CodeThatWasOnlyAnnouncedHasItsNameAndEndsTheCodeBeforeIt) {
  write("log", hotspotLog("<nmethod compile_id='1' compiler='c2' level='4' size='300' "
                          "address='0xff00' insts_offset='256' stub_offset='264' "
                          "oops_offset='264' method='App first ()V' stamp='1.500'/>\n" +
                          armMethod("first", 1, 2000) +
                          "<nmethod compile_id='3' compiler='c1' comment='' level='3' size='300' "
                          "address='0xff00' insts_offset='256' "
                          "method='a/B &lt;init&gt; ()V' stamp='6.000'/>\n"));
  EXPECT_THAT(leavesOf("table toc log"),
              ElementsAre("0x10001", "App.divide", "App.divide", "a.B.<init>", "0x20005"));
  EXPECT_THAT(ask("annotate table toc log --method '*init*'")["regions"][0]["no_assembly"],
              HasSubstr("only names"));
}

TEST_F(Join, FilesOfTwoRunsAreToldApart) {
  const std::string log = read("log");
  for (const auto& [from, to, evidence] :
       {std::tuple("process='7'", "process='9'", "it is of process 9"),
        {"time_ms='1700000000", "time_ms='1700000900", "did not run at their time"},
        {"0x00000000000", "0x00000000100", "none of them"}}) {
    write("log", absl::StrReplaceAll(log, {{from, to}}));
    EXPECT_THAT(shell("jloupe convert table toc --code log -o -").err, HasSubstr(evidence));
  }
  std::string samples;
  for (const int offset : {1, 2, 3, 5, 6})
    samples += fmt::format("java 8 1.0: 5 cycles: 1000{} [unknown] ([unknown])\n", offset);
  write("p", samples);
  write("log", armMethod("first", 1, 0));
  EXPECT_THAT(shell("jloupe convert p --code log -o -").err, HasSubstr("inside an instruction"));
}

TEST_F(Join, ItsResultAsJfrGivesTheSameAnswers) {
  write(
      "text",
      "Decoding compiled method 0x100:\n  # {method} 'work' '()V' in 'App'\n"
      "  0x0000000000010000: idiv rax,r9 ;*ldiv\n  ; - App::work@1 (line 3)\n"
      "  0x0000000000010003: call 7f0000h ;   {runtime_call helper}\n  0x0000000000010008: ret\n");
  write("p",
        "main 7/8 1.0: 5 cycles:pp: 10003 [unknown] ([unknown])\nVM Thread 7/9 1.5: 9 cycles:pp: "
        "50 gc (/libjvm.so)\n");
  for (const std::string files : {"table toc log", "p text"}) {
    ASSERT_EQ(shell("jloupe convert -o x.jfr " + files).status, 0);
    auto direct = ask("annotate --method '*' " + files);
    direct.erase("join");
    EXPECT_EQ(ask("annotate --method '*' x.jfr"), direct);
    EXPECT_EQ(ask("report --view samples x.jfr"), ask("report --view samples " + files));
    EXPECT_EQ(shell("jloupe convert x.jfr -o - | sort").out,
              shell("jloupe convert -o - " + files + " | sort").out);
  }
}

}  // namespace
}  // namespace jloupe::tool
