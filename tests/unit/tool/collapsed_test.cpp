#include <random>

#include "tool/import/load.h"
#include "tool/profile/collapsed_label.h"
#include "tool/profile/errors.h"
#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

class CollapsedInput : public InFolder {
 protected:
  void expectRefusal(const std::string& bytes, const std::string& cause) {
    EXPECT_THAT([&] { load(bytes); }, ThrowsMessage<Failure>(HasSubstr(cause)));
  }
};

TEST_F(CollapsedInput, AFileAsPeopleSaveItReadsAsACleanOne) {
  const std::string clean = "App.main;App.work 12\nApp.main;vtable stub 3\n";
  for (const std::string& text : std::vector<std::string>{
           clean, gzipped(clean), "\xef\xbb\xbf" + clean,
           "App.main;App.work 12\r\nApp.main;vtable stub 3\r\n",
           "App.main;App.work 12\rApp.main;vtable stub 3",
           "\n\n  App.main; App.work;\t12.0  \n\n# a note; 4\nApp.main;vtable stub 3\n\n",
           "Profiling started\n---\n" + clean, "Profile of run 3\n\n" + clean,
           "App.main;App.work 5\nApp.main;vtable stub 3\nApp.main;App.work 7\nApp.cold 0\n"}) {
    EXPECT_EQ(stacksOf(load(text)),
              (Counts{{"App.main;App.work", 12}, {"App.main;vtable stub", 3}}))
        << text;
  }
  EXPECT_EQ(stacksOf(load("vtable stub 3\n#1 pool;run 2\n 4\n")),
            (Counts{{"vtable stub", 3}, {"#1 pool;run", 2}, {"[broken: no stack]", 4}}));
}

TEST_F(CollapsedInput, OtherToolsSpellingsGiveJloupesNames) {
  const std::vector<std::tuple<std::string, std::string, int, FrameKind>> cases = {
      {"java/util/HashMap.put_[j]", "java.util.HashMap.put", kNoLine, FrameKind::Compiled},
      {"java/util/HashMap.put:612_[i]", "java.util.HashMap.put", 612, FrameKind::Inlined},
      {"App.main:0_[0]", "App.main", kNoLine, FrameKind::Interpreted},
      {"Ljava/lang/Thread:::run_[1]", "java.lang.Thread.run", kNoLine, FrameKind::C1},
      {"java/lang/Thread:.run", "java.lang.Thread.run", kNoLine, FrameKind::Unknown},
      {"Lexer:::next", "Lexer.next", kNoLine, FrameKind::Unknown},
      {"a/B.c(La/D|)V", "a.B.c(La/D|)V", kNoLine, FrameKind::Unknown},
      {"do_syscall_64_[k]", "do_syscall_64", kNoLine, FrameKind::Kernel}};
  for (const auto& [label, name, line, kind] : cases) {
    EXPECT_THAT(parseLabel(label), FieldsAre(name, line, kind)) << label;
  }
  for (const char* name : {"/usr/lib/libc.so.6", "[/usr/lib/libz.so]", "I2C/C2I adapters",
                           "Compile::Optimize", "operator/", "C:\\x64\\a"}) {
    EXPECT_EQ(parseLabel(name).name, name);
  }
}

TEST_F(CollapsedInput, AnyNameSurvivesWritingAndReading) {
  const std::vector<std::string> pieces = {"a",
                                           ";",
                                           ":",
                                           "7",
                                           "_[j]",
                                           " ",
                                           "#",
                                           "\\",
                                           "x3b",
                                           "u202e",
                                           "/",
                                           ".",
                                           "\n",
                                           "\x1b",
                                           "\xc2\x9b",
                                           "線",
                                           "L",
                                           "(",
                                           "\u2028",
                                           ":::",
                                           "\t",
                                           "</script>",
                                           std::string(1, '\0')};
  std::mt19937 random(1);
  for (int i = 0; i < 20'000; ++i) {
    std::string name;
    for (auto left = 1 + random() % 6; left > 0; --left) name += pieces[random() % pieces.size()];
    const std::string text = escapedName(name);
    ASSERT_EQ(text.find_first_of(";\n\r\t\x1b"), std::string::npos) << text;
    ASSERT_THAT(parseLabel(text), FieldsAre(name, kNoLine, FrameKind::Unknown)) << text;
    ASSERT_THAT(parseLabel(text + "_[i]"), FieldsAre(name, kNoLine, FrameKind::Inlined)) << text;
    ASSERT_THAT(parseLabel(text + ":5"), FieldsAre(name, 5, FrameKind::Unknown)) << text;
  }
}

TEST_F(CollapsedInput, EveryChoiceOfOptionsMakesTheRoundTrip) {
  Chunk chunk;
  chunk.sample(0, "main", "App.main:1;App.work:7", 30 * kMillisecond)
      .sample(1, "a; tid=1]\n線", "App.main:1;App.work:8;read")
      .sample(2, "main", "[truncated];App.work:8");
  chunk.executionSample(3, chunk.thread("main"),
                        chunk.stack({{"App", "x;\n:1", 2, kInterpreted},
                                     {"App", "c1", 3, kC1},
                                     {"App", "inner", 4, kInlined},
                                     {"", "schedule", -1, kKernel}}));
  write("profile.jfr", chunk.finish());
  const std::string all = "jloupe convert profile.jfr --threads --lines --kinds -o - | gzip | ";
  for (const std::string options :
       {"", "--threads", "--lines", "--kinds", "--threads --lines --kinds"}) {
    const std::string convert = "jloupe convert - -o - " + options;
    const std::string direct = shell(convert + " <profile.jfr | sort | tee direct").out;
    EXPECT_THAT(direct, HasSubstr(" 3\n"));
    EXPECT_EQ(shell(convert + " <direct | sort").out, direct);
    EXPECT_EQ(shell(all + convert + " | sort").out, direct);
  }
  EXPECT_THAT(shell(all + "jloupe report - --view quality --json").out,
              AllOf(HasSubstr("\"samples\":6,"), HasSubstr("\"truncated\":1,")));
}

TEST_F(CollapsedInput, ThreadsCanBeFilteredByNameAndRole) {
  const Profile profile =
      load("[main tid=1];a 1\n[C2 CompilerThre tid=2];b 2\n[tid=3];c 3\n[VM Thread tid=4] 4\n");
  EXPECT_EQ(stacksOf(profile, {.threads = {"main"}}), (Counts{{"a", 1}}));
  EXPECT_EQ(stacksOf(profile, {.roles = {ThreadRole::Jit, ThreadRole::Vm}}),
            (Counts{{"b", 2}, {"[broken: no stack]", 4}}));
}

TEST_F(CollapsedInput, LongLinesLargeCountsAndCutFilesAreRead) {
  std::string deep = "main";
  for (int i = 0; i < 20'000; ++i) deep += ";App.down";
  EXPECT_EQ(stacksOf(load(deep + " 9000000000000\r\n")), (Counts{{deep, 9'000'000'000'000}}));

  std::string many;
  for (int i = 0; i < 20'000; ++i) many += "main;m" + std::to_string(i) + " 1234\r\n";
  EXPECT_EQ(stacksOf(load(many)).size(), 20'000);
  expectRefusal(many + "main;oops\r\n", "line 20001 of");
  const std::string packed = gzipped(many);
  const Profile cut = load(packed.substr(0, packed.size() / 2));
  EXPECT_THAT(stacksOf(cut), AllOf(SizeIs(Gt(5000)), Each(Pair(_, 1234))));
  EXPECT_THAT(warningCodes(cut), Contains("torn-file"));
}

TEST_F(CollapsedInput, WhatIsAmbiguousOrWrongIsRefusedByItsCause) {
  expectRefusal("a;b 1\n\na;c\n", "line 3 of");
  expectRefusal("a;c\na;b 1\n", "does not end in a count: \"a;c\"");
  for (const std::string count : {"1.5", "1,234", "1.000", "-3", "1e3"}) {
    expectRefusal("a;b " + count + "\n", "has the count " + count);
  }
  expectRefusal("a;b 99999999999999999999999\n", "past 10^16");
  expectRefusal("a;b 1 2\na;c 3 4\n", "two counts");
  expectRefusal(std::string("\xff\xfe"
                            "a\0 \0"
                            "1\0",
                            8),
                "UTF-16");
  expectRefusal("Starting\nListening on port 8080\nStopped\n", "not a recording");
  expectRefusal("a;" + std::string(17 << 20, 'x'), "longer than 16 MB");
}

TEST_F(CollapsedInput, WhatNeedsTimesIsRefused) {
  write("a.collapsed", "a;b 1\n");
  write("b.jfr", Chunk().sample(0, "main", "App.main").finish());
  for (const auto& [arguments, cause] :
       std::map<std::string, std::string>{{"report a.collapsed --to 1s", "no times"},
                                          {"report a.collapsed b.jfr", "cannot be merged"},
                                          {"convert a.collapsed -o a.jfr", "JFR needs"}}) {
    EXPECT_THAT(shell("jloupe " + arguments), FieldsAre(1, "", HasSubstr(cause)));
  }
}

TEST_F(CollapsedInput, AFolderGivesItsRecordingsOrElseItsCollapsedStacks) {
  write("all/a.txt", "a;b 1\n");
  write("all/b.folded.gz", gzipped("c 2\n"));
  write("all/notes.txt", "took 3\n");
  EXPECT_EQ(stacksOf(loadProfile(std::vector{path("all")})), (Counts{{"a;b", 1}, {"c", 2}}));
  write("all/a.jfr", Chunk().sample(0, "main", "App.main").finish());
  EXPECT_EQ(stacksOf(loadProfile(std::vector{path("all")})), (Counts{{"App.main", 1}}));
}

}  // namespace
}  // namespace jloupe::tool
