// What the writer does when its file is taken away, or cannot be written for a while.

#include <fcntl.h>
#include <sys/resource.h>

#include "unit/agent/writer/writer_fixture.h"

namespace jloupe::agent {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

// Stands in for a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t size) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{size, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

class Outage : public WriterFixture {
 protected:
  void sampleAndFlush(Writer& writer, const std::string& method) {
    jvm.sample(method);
    ASSERT_TRUE(writer.flushNow());
  }

  static void expectOneGap(const decoder::Recording& recording, int samples,
                           const std::string& cause) {
    const auto losses = recording.events("jloupe.LostSamples");
    ASSERT_THAT(losses, SizeIs(1));
    EXPECT_EQ(losses[0]["samples"].number, samples);
    const auto warnings = recording.events("jloupe.Warning");
    ASSERT_THAT(warnings, SizeIs(1));
    EXPECT_EQ(warnings[0]["code"].text, "recording-gap");
    EXPECT_THAT(warnings[0]["message"].text,
                AllOf(ContainsRegex("lacks [0-9]+\\.[0-9] s"),
                      HasSubstr("with " + std::to_string(samples) + " sample"), HasSubstr(cause)));
  }

  const std::string file = jvm.folder / "profile.jfr";
};

TEST_F(Outage, RecordingGoesOnInTheSameFileWhenTheDiskHasRoomAgain) {
  const auto writer = jvm.start();
  sampleAndFlush(*writer, "before");
  {
    const FileSizeLimit limit(std::filesystem::file_size(file) + 10);
    sampleAndFlush(*writer, "after");  // Its name is lost with it, and must be written again.
    sampleAndFlush(*writer, "lost");
    EXPECT_THAT(writer->status().problem, HasSubstr("File too large"));
    EXPECT_THAT(read().leafMethods(), ElementsAre("before"));
  }
  ASSERT_TRUE(writer->flushNow());
  sampleAndFlush(*writer, "after");
  EXPECT_THAT(writer->status().problem, IsEmpty());
  const decoder::Recording recording = stopAndRead(*writer);
  EXPECT_THAT(recording.leafMethods(), ElementsAre("before", "after"));
  EXPECT_EQ(writer->status().samples, 2);
  expectOneGap(recording, 2, "File too large");
}

TEST_F(Outage, RoomForAChunksHeaderAloneDoesNotEndTheGap) {
  const auto writer = jvm.open("file={}/profile.jfr");
  const auto header_size = std::filesystem::file_size(file);
  writer->start();
  sampleAndFlush(*writer, "before");
  {
    const FileSizeLimit limit(std::filesystem::file_size(file) + header_size + 20);
    sampleAndFlush(*writer, std::string(20'000, 'x'));
    sampleAndFlush(*writer, "lost");
  }
  const decoder::Recording recording = stopAndRead(*writer);
  EXPECT_THAT(recording.leafMethods(), ElementsAre("before"));
  expectOneGap(recording, 2, "File too large");
}

TEST_F(Outage, AGapThatLastsToTheEndIsTold) {
  const auto writer = jvm.start();
  sampleAndFlush(*writer, "kept");
  {
    const FileSizeLimit limit(std::filesystem::file_size(file) + 10);
    jvm.sample("lost");
    ASSERT_TRUE(writer->stop());
  }
  EXPECT_THAT(read().leafMethods(), ElementsAre("kept"));
  EXPECT_EQ(writer->status().samples, 1);
  EXPECT_THAT(jvm.warnings.all(), ElementsAre(Field(&Warning::message, HasSubstr("1 sample:"))));
}

TEST_F(Outage, ALoopLeavesNoEmptyFileAndSkipsNoNumber) {
  const auto writer = jvm.start("file={}/%n.jfr,loop=1s");
  sampleAndFlush(*writer, "before");
  {
    const FileSizeLimit limit(10);
    const int chunks = jvm.facts_asked;
    ASSERT_TRUE(eventually([&] { return jvm.facts_asked > chunks; }));  // The next file is due.
    sampleAndFlush(*writer, "lost");
  }
  ASSERT_TRUE(writer->stop());
  const std::vector<std::string> names = jvm.folder.names();
  std::string joined;
  for (std::size_t number = 0; number < names.size(); ++number) {
    const std::string content = readFile(jvm.folder / (std::to_string(number) + ".jfr"));
    EXPECT_NE(content, "");
    joined += content;
  }
  EXPECT_THAT(decoder::decode(joined).leafMethods(), ElementsAre("before"));
  expectOneGap(decoder::decode(joined), 1, "File too large");
}

TEST_F(Outage, ALoopGoesOnWhenItsFolderIsBack) {
  std::filesystem::create_directory(jvm.folder / "out");
  const auto writer = jvm.start("file={}/out/%n.jfr,loop=1h");
  ASSERT_TRUE(writer->flushNow());
  std::filesystem::rename(jvm.folder / "out", jvm.folder / "gone");
  std::filesystem::remove_all(jvm.folder / "gone");
  sampleAndFlush(*writer, "lost");
  sampleAndFlush(*writer, "lost");
  std::filesystem::create_directory(jvm.folder / "out");
  ASSERT_TRUE(writer->flushNow());
  jvm.sample("after");
  ASSERT_TRUE(writer->stop());
  const decoder::Recording recording = decoder::decode(readFile(writer->status().path));
  EXPECT_THAT(recording.leafMethods(), ElementsAre("after"));
  expectOneGap(recording, 2, "No such file or directory");
}

TEST_F(Outage, AFileThatIsDeletedOrEmptiedIsBegunAnew) {
  for (const bool is_given : {false, true}) {
    for (const bool is_deleted : {false, true}) {
      SCOPED_TRACE(std::to_string(is_given) + std::to_string(is_deleted));
      FakeJvm fresh;
      const std::string path = fresh.folder / "a.jfr";
      const auto writer = fresh.open(
          "file={}/a.jfr", Descriptor(is_given ? open(path.c_str(), O_RDWR | O_CREAT, 0600) : -1));
      writer->start();
      fresh.sample("f");
      ASSERT_TRUE(writer->flushNow());
      is_deleted ? static_cast<void>(std::filesystem::remove(path))
                 : std::filesystem::resize_file(path, 0);
      ASSERT_TRUE(writer->flushNow());
      EXPECT_THAT(decoder::decode(readFile(path)).leafMethods(), IsEmpty());
      fresh.sample("f");
      ASSERT_TRUE(writer->stop());

      EXPECT_THAT(decoder::decode(readFile(path)).leafMethods(), ElementsAre("f"));
      EXPECT_EQ(writer->status().samples, 1);
      EXPECT_THAT(fresh.folder.names(), ElementsAre("a.jfr"));
      EXPECT_THAT(fresh.warnings.all(),
                  ElementsAre(Field(&Warning::message, HasSubstr(is_deleted ? "deleted" : "cut"))));
    }
  }
}

TEST_F(Outage, AFileThatIsDeletedJustBeforeTheEndIsThereAfterIt) {
  jvm.on_stop = [&] { std::filesystem::remove(file); };
  EXPECT_THAT(stopAndRead(*jvm.start()).events("jloupe.RecordingEnd"), SizeIs(1));
}

TEST_F(Outage, AFileThatIsMovedIsFollowedAndNeverDeleted) {
  const auto writer = jvm.start("file={}/%n.jfr,loop=1h,maxtotal=100k");
  sampleAndFlush(*writer, "before");
  std::filesystem::rename(jvm.folder / "0.jfr", jvm.folder / "saved.jfr");
  sampleAndFlush(*writer, "after");
  EXPECT_EQ(writer->status().path, jvm.folder / "saved.jfr");
  for (int i = 0; i < 3; ++i) sampleAndFlush(*writer, std::to_string(i) + std::string(55'000, 'x'));
  ASSERT_TRUE(writer->stop());
  EXPECT_THAT(read("saved.jfr").leafMethods(), ElementsAre("before", "after", testing::_));
}

}  // namespace
}  // namespace jloupe::agent
