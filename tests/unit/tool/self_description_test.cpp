#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

class SelfDescription : public InFolder {
 protected:
  // What bash offers for the last of the words.
  std::vector<std::string> offered(const std::string& words) {
    write("ask", ". '" JLOUPE_PACKAGING "/completion.bash'; COMP_WORDS=(jloupe " + words +
                     R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _jloupe jloupe; )"
                     R"(echo -n "${COMPREPLY[@]}")");
    return absl::StrSplit(shell("bash ask").out, ' ', absl::SkipEmpty());
  }
};

TEST_F(SelfDescription, BashCompletesCommandsOptionsAndTheirValues) {
  EXPECT_THAT(offered("re"), ElementsAre("record", "report"));
  EXPECT_THAT(offered("--v"), ElementsAre("--version"));
  EXPECT_THAT(offered("stat --c"), ElementsAre("--csv"));
  EXPECT_THAT(offered("report x.jfr --view th"), ElementsAre("threads"));
  EXPECT_THAT(offered("record -e l"), ElementsAre("live", "lock"));
  EXPECT_THAT(offered("report --json --vi"), ElementsAre("--view"));
  for (const char* files : {"report ''", "convert -o ''", "record -- java --", "unknown --"}) {
    EXPECT_THAT(offered(files), IsEmpty()) << files;
  }
}

TEST_F(SelfDescription, TheManPageHasEveryCommandAndOption) {
  const std::string page = absl::StrReplaceAll(shell("jloupe --man").out, {{"\\-", "-"}});
  const std::vector<std::string> commands = offered("''");
  ASSERT_THAT(commands, Contains("annotate"));
  for (const std::string& command : commands) {
    const std::size_t start = page.find("jloupe " + command + " [OPTIONS]");
    ASSERT_NE(start, std::string::npos) << command;
    const std::string section = page.substr(start, page.find("\n.S", start) - start);
    for (const std::string& option : offered(command + " --")) {
      EXPECT_THAT(section + "--help", HasSubstr(option)) << command;
    }
  }
}

}  // namespace
}  // namespace jloupe::tool
