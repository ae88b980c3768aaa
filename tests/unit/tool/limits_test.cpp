// Input past a limit is refused by its cause, in little memory. Most of these inputs never end, so
// a reader that went on would never pass.

#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

class Limits : public InFolder {
 protected:
  std::string refusalOf(const std::string& source, const std::string& arguments) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    const std::string cap;  // Sanitizers reserve terabytes of addresses.
#else
    const std::string cap = "prlimit --as=400000000 ";
#endif
    const Outcome outcome = shell("(" + source + ") | " + cap + "jloupe " + arguments);
    EXPECT_EQ(outcome.status, 1) << source << arguments;
    return outcome.err;
  }
};

TEST_F(Limits, AGzipBombIsRefused) {
  // The start, and then 4 GB of one line.
  const auto writeBomb = [&](const std::string& start, const std::string& line, const char* level) {
    shell("yes '" + line + "' | head -c 4000000 | gzip " + level + " > member");
    const std::string member = read("member");
    std::string bomb = gzipped(start);
    for (int i = 0; i < 1000; ++i) bomb += member;
    write("bomb.gz", bomb);
  };
  for (const char* level : {"-1", "-9"}) {
    writeBomb(std::string("FLR\0\0\2\0\0", 8), "", level);
    EXPECT_THAT(refusalOf("true", "report bomb.gz"),
                AllOf(HasSubstr("times its size"), HasSubstr("gunzip")));
    EXPECT_THAT(refusalOf("true", "report - < bomb.gz"), HasSubstr("times its size"));
  }
  writeBomb("a;b 1\n", std::string(9999, ' '), "-9");
  EXPECT_THAT(refusalOf("true", "report bomb.gz"), HasSubstr("over 500 times its size"));
}

TEST_F(Limits, ALineThatNeverEndsIsRefused) {
  const std::string endless = "; tr '\\0' x < /dev/zero";
  for (const std::string start : {"echo 'a;b 1'", "echo 'java 7 1.0: 5 cycles: 50 main (/a)'"}) {
    EXPECT_THAT(refusalOf(start + endless, "report -"), HasSubstr("16 MB"));
  }
  EXPECT_THAT(refusalOf("echo" + endless, "annotate --code -"), HasSubstr("16 MB"));
  EXPECT_THAT(refusalOf("echo '<trace-query-result><a b=\"'" + endless, "report -"),
              HasSubstr("4 MB"));
}

TEST_F(Limits, XmlThatNestsWithoutEndIsRefused) {
  EXPECT_THAT(refusalOf("echo '<trace-query-result>'; yes '<node>'", "report -"), HasSubstr("64"));
}

TEST_F(Limits, EventsWithoutEndAreRefused) {
  EXPECT_THAT(refusalOf("seq -f 'java 7 1.0: 5 e%.0f: 50 main (/a)' 1 inf", "report -"),
              HasSubstr("events"));
}

TEST_F(Limits, ABacktraceWithoutEndIsRefused) {
  const std::string row =
      "printf '<trace-query-result><node><schema name=\"time-profile\"/><row><backtrace>'; ";
  EXPECT_THAT(refusalOf(row + "yes '<frame name=\"f\" addr=\"0x1\"/>'", "report -"),
              HasSubstr("frames"));
  EXPECT_THAT(refusalOf("echo 'java 7 1.0: 5 cycles:'; yes '\t50 main (/a)'", "report -"),
              HasSubstr("frames"));
}

TEST_F(Limits, EndlessCountersAndPropertiesAreRefused) {
  EXPECT_THAT(refusalOf("yes", "counters -"), HasSubstr("no hsperfdata file"));
  EXPECT_THAT(refusalOf("yes a=b", "convert x -o x.txt --jip-properties -"), HasSubstr("1 MB"));
}

}  // namespace
}  // namespace jloupe::tool
