// The machine code in a recording.

#include "unit/agent/writer/writer_fixture.h"

namespace jloupe::agent {
namespace {

using testing::ElementsAre;
using testing::Pair;

using MachineCode = WriterFixture;

// Each event's compile id, and how many bytes it has.
std::vector<std::pair<int, int>> copiesIn(const decoder::Recording& recording) {
  std::vector<std::pair<int, int>> copies;
  for (const decoder::Value& code : recording.events("jloupe.Code")) {
    copies.emplace_back(code["compileId"].number, code["bytes"].text.size());
  }
  return copies;
}

TEST_F(MachineCode, IsWrittenOnceAndItsSamplesNameIt) {
  const auto writer = jvm.start();
  for (const int id : {6, 7, 6}) jvm.sampleCode(id, 100);
  const decoder::Recording recording = stopAndRead(*writer);

  EXPECT_THAT(copiesIn(recording), ElementsAre(Pair(6, 100), Pair(7, 100)));
  const auto code = recording.events("jloupe.Code");
  const auto samples = recording.events("jloupe.Sample");
  ASSERT_EQ(samples.size(), 3);
  EXPECT_EQ(samples[1]["code"].number, code.at(1)["id"].number);
  EXPECT_EQ(samples[2]["code"].number, code.at(0)["id"].number);
  EXPECT_NE(code[0]["id"].number, code[1]["id"].number);
  // The fake JVM has full debug info from 7 on.
  EXPECT_EQ(code[0]["detailed"].number, 0);
  EXPECT_EQ(code[1]["detailed"].number, 1);
}

TEST_F(MachineCode, ThatWasFreedKeepsItsName) {
  jvm.given_code.freed_id = 9;
  const auto writer = jvm.start();
  jvm.sampleCode(9, 100);
  const decoder::Recording recording = stopAndRead(*writer);
  EXPECT_THAT(copiesIn(recording), ElementsAre(Pair(9, 0)));
  EXPECT_EQ(recording.events("jloupe.Code").at(0)["method"]["name"]["string"].text, "compiled");
}

TEST_F(MachineCode, ThatIsColdLeavesHalfOfTheLimitToWhatGetsHotLater) {
  const auto writer = jvm.start("file={}/profile.jfr,codelimit=1000");
  jvm.sampleCode(1, 500);
  jvm.sampleCode(2, 400);
  for (const int id : {3, 4}) {
    for (int sample = 0; sample < 20; ++sample) jvm.sampleCode(id, 400);
  }
  const decoder::Recording recording = stopAndRead(*writer);
  EXPECT_THAT(copiesIn(recording),
              ElementsAre(Pair(1, 500), Pair(2, 0), Pair(3, 0), Pair(3, 400), Pair(4, 0)));
  EXPECT_EQ(recording.events("jloupe.Warning").at(0)["code"].text, "code-limit");
}

TEST_F(MachineCode, OnlyASourceFileThatTheClassesNameDoesNotGiveIsWritten) {
  const auto writer = jvm.start();
  jvm.sample([](Walk& walk) {
    return std::vector{Frame::interpreted(walk.method("a/App$Inner", "f", true, "App.java"), 0),
                       Frame::interpreted(walk.method("a/MainKt", "f", true, "main.kt"), 0),
                       Frame::interpreted(walk.method("a/MainKt", "g", true, "main.kt"), 0)};
  });
  const auto files = stopAndRead(*writer).events("jloupe.SourceFile");
  ASSERT_EQ(files.size(), 1);
  EXPECT_EQ(files[0]["type"]["name"]["string"].text, "a/MainKt");
  EXPECT_EQ(files[0]["file"].text, "main.kt");
}

}  // namespace
}  // namespace jloupe::agent
