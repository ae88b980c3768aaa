#include "agent/output/converter.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>

#include "unit/agent/writer/fake_jvm.h"

namespace jloupe::agent {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Converting : public testing::Test {
 protected:
  // The script stands in for the tool. Its fourth argument is the output.
  std::vector<std::string> convertWith(const std::string& script,
                                       Nanos time_limit = Converter::kTimeLimit) {
    writeFile(folder / "tool", "#!/bin/sh\n" + script);
    chmod((folder / "tool").c_str(), 0700);
    Converter converter(folder / "tool", warnings, time_limit);
    EXPECT_TRUE(converter.start(conversion));
    std::vector<std::string> files;
    EXPECT_TRUE(eventually([&] {
      files = converter.collect();
      return !converter.isBusy();
    }));
    return files;
  }

  auto warningThat(const std::string& reason) {
    return ElementsAre(
        Field(&Warning::message, AllOf(HasSubstr(reason), HasSubstr(conversion.recording))));
  }

  TemporaryFolder folder;
  Warnings warnings;
  Conversion conversion{folder / "a $b;.jfr", folder / "a $b;.txt", {"--format", "collapsed"}};
};

TEST_F(Converting, TheToolGetsEachPathAsOneArgument) {
  EXPECT_THAT(convertWith(R"(printf '%s|' "$@" > "$4")"),
              ElementsAre(conversion.output, conversion.recording));
  EXPECT_EQ(readFile(conversion.output), "convert|" + conversion.recording + "|-o|" +
                                             conversion.output + "|--format|collapsed|");
  EXPECT_THAT(warnings.all(), IsEmpty());
}

TEST_F(Converting, TheToolInheritsNoDescriptorVariableOrIgnoredSignal) {
  const Descriptor inheritable(open((folder / "private").c_str(), O_WRONLY | O_CREAT, 0600));
  setenv("PRIVATE_VARIABLE", "private", 1);
  const auto before = std::signal(SIGHUP, SIG_IGN);
  convertWith(R"({ ls -l /proc/self/fd; env; } > "$4"; kill -HUP $$; echo survived >> "$4")");
  std::signal(SIGHUP, before);
  EXPECT_THAT(
      readFile(conversion.output),
      AllOf(HasSubstr("0 -> /dev/null"), Not(HasSubstr("private")), Not(HasSubstr("survived"))));
}

TEST_F(Converting, TheToolsMemoryAndTimeAreCapped) {
  convertWith(R"sh(until [ "$(ulimit -t)" = 60 ]; do :; done; ulimit -v > "$4")sh");
  EXPECT_EQ(readFile(conversion.output), "4194304\n");
}

TEST_F(Converting, AFailureNamesTheRecordingThatIsLeft) {
  EXPECT_THAT(convertWith("exit 1"), ElementsAre(conversion.recording));
  EXPECT_THAT(warnings.all(), warningThat("failed"));
}

TEST_F(Converting, EachFailureIsReported) {
  convertWith("exit 1");
  conversion.output = folder / "second.txt";
  convertWith("exit 1");
  EXPECT_THAT(warnings.all(), ElementsAre(Field(&Warning::message, HasSubstr("a $b;.txt")),
                                          Field(&Warning::message, HasSubstr("second.txt"))));
}

TEST_F(Converting, AToolThatHangsIsKilled) {
  convertWith("exec sleep 1000", std::chrono::milliseconds(20));
  EXPECT_THAT(warnings.all(), warningThat("took too long"));
}

TEST_F(Converting, AMissingToolIsNamed) {
  Converter converter(folder / "absent", warnings);
  converter.start(conversion);
  ASSERT_TRUE(eventually([&] { return converter.collect(), !converter.isBusy(); }));
  EXPECT_THAT(warnings.all(), warningThat(folder / "absent"));
}

}  // namespace
}  // namespace jloupe::agent
