#include <fnmatch.h>

#include <random>

#include "common/options/glob.h"
#include "tool/analysis/quality/quality.h"
#include "tool/analysis/tables/tables.h"
#include "tool/analysis/tables/tree.h"
#include "tool/profile/errors.h"
#include "tool/profile/text.h"
#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

TEST(Glob, AgreesWithFnmatchWhereBothApply) {
  std::mt19937 random(1);
  const auto word = [&](std::string_view letters) {
    std::string text(random() % 7, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
    return text;
  };
  for (int round = 0; round < 20'000; ++round) {
    const std::string glob = word("ab*?");
    const std::string text = word("ab*");
    ASSERT_EQ(matchesGlob(glob, text), fnmatch(glob.c_str(), text.c_str(), 0) == 0)
        << glob << " " << text;
  }
}

TEST(Glob, BracketsAreTextAndAQuestionMarkIsOneCharacter) {
  EXPECT_TRUE(matchesGlob("[broken*", "[broken: unknown code]"));
  EXPECT_TRUE(matchesGlob("線?", "線程"));
}

TEST(Text, NothingThatATerminalObeysIsPrinted) {
  EXPECT_EQ(printable("a\x1b[2J\n\x7f\xc2\x9b\xe2\x80\xa8é"), R"(a\x1b[2J\x0a\x7f\x9b\u2028é)");
  EXPECT_EQ(printable("\x9b\xc0\x9b\xed\xa0\xbd"), "\uFFFD\uFFFD\uFFFD");
}

TEST(Text, ShorteningKeepsBothEndsAndWholeCharacters) {
  EXPECT_EQ(shortened("ééééxxxxxxxxxxxxxxxxöööööö", 11), "éé...öööööö");
  EXPECT_EQ(shortened("éééé", 4), "éééé");
}

TEST(Units, DurationsNeedANumberAndAKnownUnit) {
  EXPECT_EQ(parseDuration("1.5s"), 1500ms);
  EXPECT_EQ(parseDuration("20 ms"), 20ms);
  EXPECT_EQ(parseDuration("2", 1s), 2s);
  for (const char* bad : {"", "2", "s", "-1s", "nans", "infs", "1x", "1ss", "99999999999999d"}) {
    EXPECT_EQ(parseDuration(bad), std::nullopt) << bad;
  }
  EXPECT_EQ(formatDuration(999'900us), "1.00 s");
  EXPECT_EQ(formatExactly(1500ms), "1500ms");
}

class Analysis : public InFolder {
 protected:
  const Profile profile_ = load(Chunk()
                                    .sample(0, "main", "A.main;A.fib;A.fib;A.add:7", 50)
                                    .sample(1 * kSecond, "main", "A.main;A.fib:3", 20)
                                    .sample(2 * kSecond, "main", "A.main;A.add:8", 10)
                                    .sample(3 * kSecond, "pool-1", "B.run;A.add:7;write", 5)
                                    .finish());
  const Selection all_{profile_, {}};

  [[nodiscard]] std::uint64_t totalOf(const Filter& filter) const {
    return Selection(profile_, filter).total().value;
  }

  template <typename Visit>
  std::vector<std::string> nodesOf(Visit visit) const {
    std::vector<std::string> nodes;
    visit([&](const TreeNode& node) {
      nodes.push_back(std::string(node.depth, ' ').append(profile_.stacks[node.method]) + " " +
                      std::to_string(node.total));
    });
    return nodes;
  }
};

TEST_F(Analysis, RecursionCountsOnceInAMethodsTotal) {
  std::vector<std::tuple<std::string_view, int, int>> rows;
  for (const MethodRow& row : methodTable(profile_.stacks, all_.stacks())) {
    rows.emplace_back(profile_.stacks[row.method], row.self, row.total);
  }
  EXPECT_THAT(rows, ElementsAre(FieldsAre("A.add", 60, 65), FieldsAre("A.fib", 20, 70),
                                FieldsAre("write", 5, 5), FieldsAre("A.main", 0, 80),
                                FieldsAre("B.run", 0, 5)));
}

TEST_F(Analysis, NativeTimeIsItsOwnInLinesAndItsCallersInJavaLines) {
  const auto row = [](int line, int self) { return FieldsAre(_, line, self); };
  EXPECT_THAT(lineTable(profile_.stacks, all_.stacks()),
              ElementsAre(row(7, 50), row(3, 20), row(8, 10), row(kNoLine, 5)));
  EXPECT_THAT(blamedLineTable(all_, all_.stacks()),
              ElementsAre(row(7, 55), row(3, 20), row(8, 10)));
}

TEST_F(Analysis, FiltersCombine) {
  EXPECT_EQ(totalOf({.threads = {"pool-*"}}), 5);
  EXPECT_EQ(totalOf({.include = {"*.fib", "write"}}), 75);
  EXPECT_EQ(totalOf({.include = {"A.add"}, .exclude = {"*.fib"}}), 15);
  EXPECT_EQ(totalOf({.from = 1s, .to = 3s}), 30);
  EXPECT_THAT(warningCodes(profile_, {.include = {"fib"}}), ElementsAre("no-match"));
  EXPECT_THROW(Selection(profile_, {.event = "alloc"}), Failure);
}

TEST_F(Analysis, TheTreeHasTheLargestChildFirstAndCanBePruned) {
  EXPECT_THAT(nodesOf([&](auto visit) { EXPECT_FALSE(visitCallTree(all_, {}, visit)); }),
              ElementsAre("A.main 80", " A.fib 70", "  A.fib 50", "   A.add 50", " A.add 10",
                          "B.run 5", " A.add 5", "  write 5"));
  EXPECT_THAT(nodesOf([&](auto visit) { EXPECT_TRUE(visitCallTree(all_, {70}, visit)); }),
              ElementsAre("A.main 80", " A.fib 70"));
}

TEST_F(Analysis, CallersStartFromAMethodsTotalOrFromEachLeaf) {
  const std::vector<std::string> fib{"*.fib"};
  EXPECT_THAT(nodesOf([&](auto visit) { visitCallerTree(all_, fib, {}, visit); }),
              ElementsAre("A.fib 70", " A.fib 50", "  A.main 50", " A.main 20"));
  EXPECT_THAT(
      nodesOf([&](auto visit) { visitCallerTree(all_, {}, {20}, visit); }),
      ElementsAre("A.add 60", " A.fib 50", "  A.fib 50", "   A.main 50", "A.fib 20", " A.main 20"));
}

class QualityOf : public InFolder {
 protected:
  QualityOf() {
    for (int i = 0; i < 400; ++i) chunk_.sample(0, "main", "App.main");
  }

  Profile withProcessTime(std::uint64_t milliseconds) {
    return load(
        Chunk(chunk_).event("jloupe.CpuUsage", 0, varint(milliseconds * kMillisecond)).finish());
  }

  Chunk chunk_;
};

TEST_F(QualityOf, SampledTimeIsHeldAgainstTheProcesss) {
  EXPECT_THAT(warningCodes(withProcessTime(4100)), IsEmpty());
  EXPECT_THAT(warningCodes(withProcessTime(5000)), ElementsAre("unsampled-cpu"));
  EXPECT_THAT(warningCodes(withProcessTime(3000)), ElementsAre("oversampled-cpu"));
}

TEST_F(QualityOf, AFilterDoesNotMakeTimeLookUnsampled) {
  chunk_.sample(0, "other", "App.other");
  EXPECT_THAT(warningCodes(withProcessTime(4010), {.threads = {"other"}}),
              ElementsAre("few-samples"));
}

TEST_F(QualityOf, LostTimeIsNotAlsoCalledUnsampled) {
  chunk_.event("jloupe.LostSamples", 0, utf8("ring full") + varint(100) + varint(kSecond));
  EXPECT_THAT(warningCodes(withProcessTime(5000)), ElementsAre("lost-samples"));
}

TEST_F(QualityOf, LateSamplesAndUnequalWeightsWidenTheMargin) {
  const auto marginOf = [](const Profile& profile) {
    return assessQuality(Selection(profile, {})).margin;
  };
  EXPECT_NEAR(marginOf(load(Chunk(chunk_).finish())), 0.98 / std::sqrt(400), 1e-6);
  chunk_.sample(0, "main", "App.heavy", 4 * kSecond);
  const double with_heavy_sample = marginOf(load(Chunk(chunk_).finish()));
  EXPECT_NEAR(with_heavy_sample, 0.49, 0.01);
  chunk_.event("jloupe.LateSamples", 0, varint(kSecond));
  const Profile late = load(chunk_.finish());
  EXPECT_NEAR(marginOf(late), with_heavy_sample + 0.125, 1e-6);
  EXPECT_THAT(warningCodes(late), ElementsAre("late-samples"));
}

TEST_F(QualityOf, SamplesThatShareAPeriodWidenTheMargin) {
  Profile profile = load(chunk_.finish());
  const auto marginWith = [&](const std::string& clock, int microseconds) {
    profile.recordings[RecordingId()].sampling[std::string(kCpuEvent)] = {
        .clock = clock, .interval = std::chrono::microseconds(microseconds)};
    return assessQuality(Selection(profile, {})).margin;
  };
  EXPECT_NEAR(marginWith("perf", 500), 1.25 * 0.049, 1e-6);
  EXPECT_NEAR(marginWith("perf", 501), 0.049, 1e-6);
  EXPECT_NEAR(marginWith("random", 500), 0.049, 1e-6);
}

TEST_F(QualityOf, MarksAreCountedByCause) {
  for (const char* stack : {"[broken: unknown code];App.a", "[truncated];App.a",
                            "[frozen frames];App.a", "[system time, not sampled]"}) {
    chunk_.sample(0, "main", stack, kSecond);
  }
  const Profile profile = load(chunk_.finish());
  const Quality quality = assessQuality(Selection(profile, {}));
  EXPECT_THAT(quality.broken.by_cause, ElementsAre(Key("unknown code")));
  EXPECT_THAT(quality.truncated.by_cause, ElementsAre(Key("depth limit"), Key("frozen frames")));
  EXPECT_THAT(warningCodes(profile),
              ElementsAre("system-time-not-sampled", "broken-stacks", "truncated-stacks"));
}

TEST_F(QualityOf, TheAgentsWarningsShowOnceAndAMissingEndShows) {
  for (int i = 0; i < 2; ++i) chunk_.event("jloupe.Warning", 0, utf8("no-perf") + utf8("Refused."));
  EXPECT_THAT(warningCodes(load(chunk_.flush().bytes())),
              ElementsAre("no-perf", "unfinished-recording"));
}

TEST_F(QualityOf, AFileWithoutSamplesSaysWhatItHoldsInstead) {
  Chunk chunk({.writer = Writer::Jdk});
  const Profile profile =
      load(chunk.event("jdk.FileRead", 0, varint(chunk.stack(calls("App.read")))).finish());
  EXPECT_THAT(assessQuality(Selection(profile, {})).warnings,
              ElementsAre(FieldsAre("no-samples", HasSubstr("jdk.FileRead"), "")));
}

}  // namespace
}  // namespace jloupe::tool
