// What becomes of the files that earlier runs have left.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "unit/agent/writer/writer_fixture.h"

namespace jloupe::agent {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::SizeIs;
using testing::UnorderedElementsAre;

class Restart : public WriterFixture {
 protected:
  enum class End : std::uint8_t { InOrder, ByDeath };

  // A recording with one sample, as another process would have written it.
  static std::string recordingOf(const std::string& method, End end = End::InOrder) {
    FakeJvm other;
    const auto writer = other.start();
    other.sample(method);
    EXPECT_TRUE(end == End::InOrder ? writer->stop() : writer->flushNow());
    return readFile(other.folder / "profile.jfr");
  }

  // Each file is a second younger than the one before.
  void leave(const std::string& name, const std::string& content) {
    writeFile(jvm.folder / name, content);
    const timespec time{1'700'000'000 + files_left_++, 0};
    utimensat(AT_FDCWD, (jvm.folder / name).c_str(), std::array{time, time}.data(), 0);
  }

  void runOnce(const std::string& options, const std::string& method = "now") {
    const auto writer = jvm.start(options);
    jvm.sample(method);
    ASSERT_TRUE(writer->stop());
  }

 private:
  int files_left_ = 0;
};

TEST_F(Restart, AnEarlierFileMovesToOldAndLeavesItsMode) {
  for (const std::string& content : {std::string("notes"), recordingOf("earlier")}) {
    leave("profile.jfr", content);
    chmod((jvm.folder / "profile.jfr").c_str(), 0600);
    runOnce("file={}/profile.jfr");
    EXPECT_THAT(jvm.folder.names(), ElementsAre("profile.jfr", "profile.jfr.old"));
    EXPECT_EQ(readFile(jvm.folder / "profile.jfr.old"), content);
    EXPECT_THAT(read().leafMethods(), ElementsAre("now"));
    EXPECT_EQ(std::filesystem::status(jvm.folder / "profile.jfr").permissions(),
              std::filesystem::perms(0600));
  }
  EXPECT_THAT(jvm.warnings.all(), IsEmpty());
}

TEST_F(Restart, TheRecordingBesideAnotherFormatIsKeptToo) {
  leave("app.jfr", recordingOf("earlier"));
  jvm.open("file={}/app.html");
  EXPECT_THAT(read("app.jfr.old").leafMethods(), ElementsAre("earlier"));
}

TEST_F(Restart, ALinkGoesOnPointingAtTheNewestRecording) {
  leave("target.jfr", recordingOf("earlier"));
  std::filesystem::create_symlink("target.jfr", jvm.folder / "link.jfr");
  runOnce("file={}/link.jfr");
  EXPECT_THAT(read("target.jfr").leafMethods(), ElementsAre("now"));
  EXPECT_THAT(read("target.jfr.old").leafMethods(), ElementsAre("earlier"));
}

TEST_F(Restart, AFileThatCannotBeMovedStays) {
  leave("profile.jfr", "earlier");
  std::filesystem::create_directory(jvm.folder / "profile.jfr.old");
  runOnce("file={}/profile.jfr");
  EXPECT_EQ(readFile(jvm.folder / "profile.jfr"), "earlier");
  EXPECT_THAT(read("profile-" + std::to_string(getpid()) + ".jfr").leafMethods(), SizeIs(1));
}

TEST_F(Restart, StartForgetsItsOwnRecordingAndResumeDoesNot) {
  leave("profile.jfr", "of another process");
  runOnce("start,file={}/profile.jfr", "first");
  runOnce("start,file={}/profile.jfr", "second");
  EXPECT_EQ(readFile(jvm.folder / "profile.jfr.old"), "of another process");
  runOnce("resume,file={}/profile.jfr", "third");
  EXPECT_THAT(read("profile.jfr.old").leafMethods(), ElementsAre("second"));
}

TEST_F(Restart, TheNewestTenRecordingsOfDeadJvmsKeepDatedNames) {
  leave("app.jfr.old", "ended in order");
  leave("app.unfinished-20200101-000000.jfr", "only looks like one");
  std::vector<std::string> expected;
  for (int run = 0; run < 12; ++run) {
    // Real restarts may come within one second, so these files have the time of now.
    writeFile(jvm.folder / "app.jfr", recordingOf(std::to_string(run), End::ByDeath));
    jvm.open("file={}/app.jfr");
    if (run >= 2) expected.push_back(std::to_string(run));
  }
  EXPECT_EQ(readFile(jvm.folder / "app.jfr.old"), "ended in order");
  EXPECT_TRUE(std::filesystem::remove(jvm.folder / "app.unfinished-20200101-000000.jfr"));
  std::vector<std::string> kept;
  for (const std::string& name : jvm.folder.names()) {
    if (name.starts_with("app.jfr")) continue;
    EXPECT_THAT(name, MatchesRegex(R"(app\.unfinished-[0-9]{8}-[0-9]{6}(-[0-9]+)?\.jfr)"));
    kept.push_back(read(name).leafMethods().at(0));
  }
  EXPECT_THAT(kept, testing::UnorderedElementsAreArray(expected));
}

TEST_F(Restart, NumberingGoesOn) {
  leave("app-10.jfr", recordingOf("a"));
  leave("app-9.jfr", recordingOf("b", End::ByDeath));
  runOnce("file={}/app-%n.jfr,loop=1h");
  EXPECT_THAT(jvm.folder.names(), ElementsAre("app-10.jfr", "app-11.jfr", "app-9.jfr"));

  leave("page-4.html", "whose recording is gone");
  leave("page-2.jfr", recordingOf("c"));
  EXPECT_EQ(jvm.open("file={}/page-%n.html,loop=1h")->status().path, jvm.folder / "page-5.jfr");
}

TEST_F(Restart, ANumberThatWrapsGoesOnAfterTheNewestFile) {
  for (const char* number : {"1", "2", "0"})
    leave(number + std::string(".jfr"), recordingOf(number));
  runOnce("file={}/%n{3}.jfr,loop=1h");
  EXPECT_THAT(jvm.folder.names(), SizeIs(3));
  EXPECT_THAT(read("0.jfr").leafMethods(), ElementsAre("0"));
  EXPECT_THAT(read("1.jfr").leafMethods(), ElementsAre("now"));
}

TEST_F(Restart, RunsWithinOneSecondGetATimeEach) {
  for (int run = 0; run < 3; ++run) runOnce("file={}/%t.jfr,loop=1h");
  EXPECT_THAT(jvm.folder.names(), SizeIs(3));
  EXPECT_THAT(jvm.folder.names(), testing::Each(MatchesRegex(R"([0-9]{8}-[0-9]{6}\.jfr)")));
}

TEST_F(Restart, MaxtotalCoversEarlierRunsOfThePatternAndNothingElse) {
  const std::string large = recordingOf(std::string(55'000, 'x'));
  leave("app-7-0.jfr", std::string(55'000, 'x'));  // No recording.
  leave("app-7-1.jfr.old", large);
  leave("app-admin-7-1.jfr", large);
  leave("app-5-1.jfr", large);  // Its JVM is still recording.
  FakeJvm other;
  const auto running = other.start("file=" + jvm.folder / "app-5-2.jfr");
  leave("app-8-3.jfr", large);
  leave("app-7-4.jfr", large);

  runOnce("file={}/app-%p-%n.jfr,loop=1h,maxtotal=100k");
  EXPECT_THAT(jvm.folder.names(),
              UnorderedElementsAre("app-7-0.jfr", "app-7-1.jfr.old", "app-admin-7-1.jfr",
                                   "app-5-1.jfr", "app-5-2.jfr", "app-7-4.jfr",
                                   "app-" + std::to_string(getpid()) + "-5.jfr"));
}

TEST_F(Restart, MaxtotalCoversWhatEarlierRunsConverted) {
  for (const std::string number : {"0", "1"}) {
    leave(number + ".jfr", recordingOf("f"));
    leave(number + ".txt", std::string(55'000, 'x'));
  }
  const auto writer = jvm.start("file={}/%n.txt,loop=1h,maxtotal=100k");
  ASSERT_TRUE(writer->flushNow());
  EXPECT_THAT(jvm.folder.names(),
              testing::AllOf(testing::Not(Contains("0.txt")), Contains("1.txt")));
}

}  // namespace
}  // namespace jloupe::agent
