#include <random>

#include "tool/analysis/tables/tables.h"
#include "tool/cli/merged_profile.h"
#include "tool/import/load.h"
#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

// Each of the processes has two files. The last file is the earliest.
class ManyFiles : public InFolder {
 protected:
  static constexpr std::uint64_t kFiles = 12;
  static constexpr std::uint64_t kSamplesEach = 300;

  ManyFiles() {
    std::mt19937 random(1);
    for (std::uint64_t file = 0; file < kFiles; ++file) {
      Chunk chunk({.pid = 100 + file / 2, .start = (1'700'000'000 - 10 * file) * kSecond});
      for (std::uint64_t i = 0; i < kSamplesEach; ++i) {
        chunk.sample(i * 30 * kMillisecond, random() % 2 == 0 ? "main" : "pool",
                     "App.main;App.m" + std::to_string(random() % 3),
                     (1 + random() % 3) * 10 * kMillisecond);
      }
      paths_.push_back(write("f" + std::to_string(file), chunk.finish()));
    }
  }

  Profile loadTimeline(const Filter& filter, SummingLimits limits) {
    SampleSummer summer(filter, Detail::Timeline, loadProfile(paths_).start(), limits);
    return loadProfile(paths_, nullptr, [&](Profile& profile) { summer.takeNewSamples(profile); });
  }

  std::vector<std::string> paths_;
};

// Everything that the views add up.
std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> talliesOf(const Profile& profile,
                                                                         const Filter& filter) {
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> tallies;
  const auto add = [&](const std::string& key, const Tally& tally) {
    tallies[key].first += tally.samples;
    tallies[key].second += tally.value;
  };
  const Selection selection(profile, filter);
  for (const Sample* sample : selection.samples()) {
    const std::string key =
        profile.threads[sample->thread].name +
        std::string(profile.stacks.nameOf(profile.stacks[sample->stack].back()));
    add(key, {sample->records, sample->weight});
  }
  for (const ThreadRow& row : threadTable(selection)) {
    add("thread " + std::to_string(static_cast<int>(row.thread)), row.tally);
  }
  for (const Tally& tally : recordingTotals(profile, selection.track())) {
    add("recording " + std::to_string(tallies.size()), tally);
  }
  add("all", {selection.track().records(), 0});
  return tallies;
}

TEST_F(ManyFiles, SumsGiveTheSameNumbersAsSamplesUnderEveryFilter) {
  const Profile exact = loadProfile(paths_);
  for (const Filter& filter : std::vector<Filter>{{},
                                                  {.processes = {"102", "105"}},
                                                  {.threads = {"pool"}, .exclude = {"App.m1"}},
                                                  {.from = 12'345ms, .to = 67'890ms}}) {
    ASSERT_GT(Selection(exact, filter).total().samples, 100);
    for (const Detail detail : {Detail::Stacks, Detail::Threads, Detail::Timeline}) {
      EXPECT_EQ(talliesOf(loadMerged(paths_, {}, filter, {.detail = detail}), filter),
                talliesOf(exact, filter));
    }
    EXPECT_EQ(talliesOf(loadTimeline(filter, {.timeline_samples = 100}), filter),
              talliesOf(exact, filter));
  }
}

TEST_F(ManyFiles, OnlyWhatTheOutputTellsApartIsKept) {
  const auto kept = [&](Detail detail) {
    return loadMerged(paths_, {}, {}, {.detail = detail}).tracks.at(0).samples.size();
  };
  EXPECT_EQ(kept(Detail::Stacks), 2 * 3);
  EXPECT_LE(kept(Detail::Threads), kFiles * 2 * 3);
  EXPECT_EQ(kept(Detail::Timeline), kFiles * kSamplesEach);
  EXPECT_EQ(kept(Detail::Samples), kFiles * kSamplesEach);

  const Profile by_thread = loadMerged(paths_, {}, {}, {.detail = Detail::Threads});
  const Filter one_process{.processes = {"103"}};
  EXPECT_EQ(stacksOf(by_thread, one_process), stacksOf(loadProfile(paths_), one_process));
}

TEST_F(ManyFiles, ATimelineGivesUpFineTimesAndThenProcessesAndSaysSo) {
  const Profile coarse = loadTimeline({}, {.timeline_samples = 2000});
  EXPECT_LE(coarse.tracks.at(0).samples.size(), 3000);
  EXPECT_THAT(warningCodes(coarse),
              AllOf(Contains("coarse-times"), Not(Contains("merged-processes"))));
  const Filter second_file{.from = 10s, .to = 20s};
  EXPECT_NEAR(Selection(coarse, second_file).total().samples, kSamplesEach, kSamplesEach / 5.0);
  EXPECT_THAT(warningCodes(loadTimeline({}, {.timeline_samples = 100})),
              Contains("merged-processes"));
}

TEST(SummedCode, IsKeptOncePerProcessAndOnlyTheHottestPastTheLimit) {
  Profile profile;
  const FrameId frame = profile.stacks.internFrame({profile.stacks.internMethod("App.work")});
  const StackId stack = profile.stacks.internStack({&frame, 1});
  SampleSummer summer({}, Detail::Timeline, {}, {.code_bytes = 25'000});
  const auto addFile = [&](std::uint64_t pid, std::uint64_t samples) {
    const RecordingId recording = profile.recordings.add({.jvm = Jvm{.pid = pid}});
    const CodeId code = profile.code.add(
        {.recording = recording, .address = 0x1000, .bytes = std::string(10'000, char(pid))});
    profile.tracks[profile.trackFor(kCpuEvent, Unit::Nanoseconds)].samples.push_back(
        {.address = 0x1004,
         .stack = stack,
         .thread = profile.threads.add({.recording = recording}),
         .code = code,
         .records = samples});
    summer.takeNewSamples(profile);
  };
  addFile(1, 5);
  addFile(2, 8);
  addFile(1, 5);
  EXPECT_THAT(profile.warnings, IsEmpty());
  addFile(3, 9);
  std::map<int, std::uint64_t> by_code;
  for (const Sample& sample : profile.tracks[0].samples) {
    by_code[sample.code == kNoCode ? 0 : profile.code[sample.code].bytes[0]] += sample.records;
  }
  EXPECT_THAT(by_code, ElementsAre(Pair(0, 8), Pair(1, 10), Pair(3, 9)));
  EXPECT_THAT(profile.warnings, ElementsAre(Field(&Warning::code, "some-code-left-out")));
}

}  // namespace
}  // namespace jloupe::tool
