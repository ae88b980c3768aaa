#include <random>

#include "tool/analysis/quality/quality.h"
#include "tool/analysis/tables/tables.h"
#include "tool/analysis/tables/tree.h"
#include "tool/import/jfr/format/cursor.h"
#include "tool/import/jfr/rewriter.h"
#include "tool/import/jfr/stacks/frame_cache.h"
#include "tool/import/load.h"
#include "tool/profile/errors.h"
#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

class Import : public InFolder {};

TEST(Cursor, ReadsAndSkipsVarintsOfEveryLength) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::uint64_t> values(random() % 40);
    std::string bytes;
    for (std::uint64_t& value : values) bytes += varint(value = random() >> (random() % 64));
    bytes += "\x81 what follows";
    jfr_import::Cursor reading(bytes);
    for (const std::uint64_t value : values) ASSERT_EQ(reading.varint(), value);
    jfr_import::Cursor skipping(bytes);
    skipping.skipVarints(values.size());
    ASSERT_EQ(skipping.rest(), "\x81 what follows");
  }
}

TEST(FrameCache, FramesWithNumbersOfEveryLengthAreReadAsWritten) {
  using namespace jfr_import;
  Type type{.encoding = Encoding::Struct, .only_varints = true};
  for (const char* name : {"method", "lineNumber", "bytecodeIndex", "type"}) {
    type.fields.push_back({.name = name, .encoding = Encoding::Varint});
  }
  std::mt19937_64 random(1);
  const auto number = [&] { return random() >> (random() % 3 == 0 ? random() % 64 : 61); };
  for (const bool keeps_lines : {true, false}) {
    FrameCache cache(type, keeps_lines);
    for (int round = 0; round < 500; ++round) {
      std::vector<std::array<std::uint64_t, 4>> frames(random() % 40);
      std::string bytes = varint(frames.size());
      for (auto& frame : frames) {
        for (std::uint64_t& field : frame) bytes += varint(field = number());
      }
      std::vector<std::uint32_t> numbers;
      cache.read(Cursor(bytes), numbers);
      ASSERT_EQ(numbers.size(), frames.size());
      for (std::size_t i = 0; i < frames.size(); ++i) {
        const auto line = static_cast<std::int32_t>(keeps_lines ? frames[i][1] : 0);
        ASSERT_THAT(cache.frames().at(numbers[i]), FieldsAre(frames[i][0], line, frames[i][3]));
      }
    }
  }
}

TEST_F(Import, CollapsedStacksOfManyBlocksAreWholeAndAFailedWriteEndsThem) {
  Chunk chunk;
  std::string expected;
  for (int i = 0; i < 3000; ++i) {
    const std::string stack = "App.main;App." + std::string(200, 'x') + std::to_string(i);
    chunk.sample(i * kMillisecond, "main", stack);
    expected += stack + " 1\n";
  }
  write("many.jfr", chunk.finish());
  EXPECT_TRUE(shell("jloupe convert many.jfr -o -").out == expected);
  const Outcome limited = shell("ulimit -f 300; jloupe convert many.jfr -o x.collapsed");
  EXPECT_EQ(limited.status, 1);
  EXPECT_THAT(limited.err, HasSubstr("cannot write x.collapsed"));
}

TEST_F(Import, ASampleHasItsTimeWeightAndAddress) {
  const Profile profile =
      load(Chunk().sample(1500 * kMillisecond, "main", "App.main", 30 * kMillisecond).finish());
  const Sample& sample = profile.tracks.at(0).samples.at(0);
  EXPECT_EQ(sample.time - profile.start(), 1500ms);
  EXPECT_EQ(sample.weight, 30 * kMillisecond);
  EXPECT_EQ(sample.address, 0x7f3a10);
  EXPECT_EQ(profile.threads[sample.thread].name, "main");
}

TEST_F(Import, FramesKeepTheirNameLineAndKind) {
  Chunk chunk;
  chunk.executionSample(0, chunk.thread("main"),
                        chunk.stack({{"", "[broken: unknown code]", -1, kNative},
                                     {"libc.so.6", "start_thread", -1, kNative},
                                     {"libjvm.so", "JavaCalls::call", -1, kCpp},
                                     {"a/App", "main", 3, kInterpreted},
                                     {"a/App", "warm", 5, kC1},
                                     {"java/util/HashMap", "put", 7, kCompiled},
                                     {"java/util/HashMap", "hash", 9, kInlined},
                                     {"(stub)", "arraycopy", -1, kNative},
                                     {"", "do_page_fault", -1, kKernel}}));
  const Profile profile = load(chunk.finish());
  std::vector<std::string> frames;
  for (const FrameId id : profile.stacks[StackId{}]) {
    frames.push_back((Message() << kindName(profile.stacks[id].kind) << " "
                                << profile.stacks.nameOf(id) << " " << profile.stacks[id].line)
                         .GetString());
  }
  EXPECT_THAT(frames,
              ElementsAre("mark [broken: unknown code] -1", "native start_thread -1",
                          "jvm JavaCalls::call -1", "interpreted a.App.main 3", "c1 a.App.warm 5",
                          "compiled java.util.HashMap.put 7", "inlined java.util.HashMap.hash 9",
                          "stub arraycopy -1", "kernel do_page_fault -1"));
}

TEST_F(Import, TheMetadataDecidesIdsLayoutAndTicks) {
  Chunk chunk({.ticks_per_second = 2'400'000'000, .first_type_id = 9000, .extra_fields = true});
  const Profile profile = load(chunk.sample(2 * kSecond, "main", "App.main;App.work").finish());
  EXPECT_EQ(stacksOf(profile), (Counts{{"App.main;App.work", 1}}));
  EXPECT_EQ(profile.tracks.at(0).samples.at(0).time - profile.start(), 2s);
}

TEST_F(Import, PoolsMayRepeatAndKeysHave64Bits) {
  Chunk chunk({.first_key = 0xffff'ffff'0000'0001});
  chunk.sample(0, "main", "App.one").flush().sample(0, "main", "App.two").flush();
  chunk.define("jdk.types.StackTrace", 1, varint(0) + varint(0));  // The same low 32 bits.
  chunk.sample(0, "main", "App.one");
  EXPECT_EQ(stacksOf(load(chunk.finish())), (Counts{{"App.one", 2}, {"App.two", 1}}));
}

TEST_F(Import, StringsComeInEveryEncoding) {
  Chunk chunk;
  const std::string pooled = varint(2) + varint(chunk.constant("java.lang.String", utf8("pooled")));
  const std::string chars = varint(4) + varint(3) + varint('a') + varint(0xd83d) + varint(0xde00);
  const std::string latin1 = varint(5) + varint(1) + "\xe9";
  const std::string modified = utf8("\xed\xa0\xbd\xed\xb8\x80\xc0\x80\xff");
  for (const std::string& name : {pooled, chars, latin1, modified}) {
    const auto thread =
        chunk.constant("java.lang.Thread", varint(1) + varint(7) + name + varint(1));
    chunk.executionSample(0, thread, chunk.stack(calls("App.main")));
  }
  std::vector<std::string> names;
  for (const Profile profile = load(chunk.finish()); const Thread& thread : profile.threads) {
    names.push_back(thread.name);
  }
  EXPECT_THAT(names, ElementsAre("pooled", "a😀", "é", std::string("😀\0\uFFFD", 8)));
}

TEST_F(Import, AKeyMeansWhatItsOwnChunkSays) {
  const Profile profile = load(Chunk().sample(0, "main", "App.one").flush().bytes() +
                               Chunk().sample(0, "main", "App.two").finish());
  EXPECT_EQ(stacksOf(profile), (Counts{{"App.one", 1}, {"App.two", 1}}));
  EXPECT_EQ(profile.recordings.size(), 1);
  EXPECT_EQ(profile.threads.size(), 1);
}

TEST_F(Import, AFolderMergesItsRecordingsByContent) {
  write("all/a.jfr", Chunk().sample(0, "main", "App.a").finish());
  write("all/b.data", gzipped(Chunk({.pid = 2}).sample(0, "main", "App.b").finish()));
  write("all/a.jfr.old", Chunk().sample(0, "main", "App.stale").finish());
  write("all/notes.txt", "not a recording");
  write("all/empty.jfr", "");
  const Profile profile = loadProfile(std::vector{path("all")});
  EXPECT_EQ(stacksOf(profile), (Counts{{"App.a", 1}, {"App.b", 1}}));
  EXPECT_THAT(profile.warnings, ElementsAre(Field(&Warning::code, "unreadable-file")));
}

TEST_F(Import, AThreadsRoleIsStatedOrFollowsFromNotBeingJavas) {
  Chunk chunk;
  const auto stack = chunk.stack(calls("run"));
  for (const auto thread : {chunk.thread("GC Thread#0"), chunk.thread("GC Thread#1", false),
                            chunk.thread("C2 CompilerThread0")}) {
    chunk.executionSample(0, thread, stack);
  }
  chunk.event("jloupe.ThreadRole", 0, varint(chunk.thread("C2 CompilerThread0")) + utf8("jit"));
  const Profile profile = load(chunk.finish());
  EXPECT_EQ(profile.threads[ThreadId{0}].role, ThreadRole::Application);
  EXPECT_EQ(profile.threads[ThreadId{1}].role, ThreadRole::Gc);
  EXPECT_EQ(profile.threads[ThreadId{2}].role, ThreadRole::Jit);
}

Counts valueByEvent(const Profile& profile) {
  Counts values;
  for (const Track& track : profile.tracks) {
    for (const Sample& sample : track.samples) values[track.event] += sample.weight;
  }
  return values;
}

TEST_F(Import, TheJdksSamplesWeighTheirPeriodAndAreMarkedWhenCut) {
  Chunk chunk({.writer = Writer::Jdk});
  const auto stack = chunk.stack({{"App", "deep"}, {"java/io/File", "length0", -1, kNative}}, true);
  chunk.executionSample(0, chunk.thread("main"), stack);
  chunk.event("jdk.NativeMethodSample", 0,
              varint(chunk.thread("main")) + varint(stack) + varint(0));
  chunk.setting("jdk.ExecutionSample", "period", "9 ms");
  chunk.setting("jdk.NativeMethodSample", "period", "50 ms");
  const Profile profile = load(chunk.finish());
  EXPECT_EQ(stacksOf(profile), (Counts{{"[truncated];App.deep;java.io.File.length0", 1}}));
  EXPECT_EQ(valueByEvent(profile),
            (Counts{{"cpu", 9 * kMillisecond}, {"native", 50 * kMillisecond}}));
  EXPECT_THAT(warningCodes(profile), ElementsAre("few-samples", "truncated-stacks",
                                                 "java-threads-only", "estimated-time"));
}

TEST_F(Import, CpuTimeSamplesAreNotAddedToExecutionSamples) {
  Chunk chunk({.writer = Writer::Jdk});
  chunk.sample(0, "main", "App.main");
  chunk.event("jdk.CPUTimeSample", 0,
              varint(0) + varint(chunk.thread("main")) + varint(1) + varint(4 * kMillisecond));
  const Profile profile = load(chunk.finish());
  EXPECT_EQ(valueByEvent(profile),
            (Counts{{"cpu", 4 * kMillisecond}, {"execution", 20 * kMillisecond}}));
  EXPECT_EQ(stacksOf(profile), (Counts{{"[broken: no stack]", 1}}));
  EXPECT_THAT(warningCodes(profile, {.event = "execution"}), Contains("unknown-interval"));
}

TEST_F(Import, AsyncProfilersSettingsTellWhatItsSamplesMeasure) {
  const auto recorded = [&](const char* event, const char* wall) {
    Chunk first({.writer = Writer::AsyncProfiler});
    first.setting("jdk.ExecutionSample", "event", event)
        .setting("jdk.ExecutionSample", "wall", wall);
    first.setting("jdk.ExecutionSample", "interval", "1000");
    Chunk second({.writer = Writer::AsyncProfiler});
    for (const char* state : {"STATE_DEFAULT", "STATE_SLEEPING"}) {
      second.executionSample(0, second.thread("main"), second.stack(calls("App.main")), state);
    }
    return valueByEvent(load(first.finish() + second.finish()));
  };
  EXPECT_EQ(recorded("itimer", ""), (Counts{{"cpu", 2000}}));
  EXPECT_EQ(recorded("wall", ""), (Counts{{"wall", 2000}}));
  EXPECT_EQ(recorded("cpu", "70"), (Counts{{"cpu", 1000}, {"wall", 70}}));
  EXPECT_EQ(recorded("cache-misses", ""), (Counts{{"cache-misses", 2}}));
}

TEST_F(Import, ABatchOfWallSamplesWeighsThemAll) {
  Chunk chunk({.writer = Writer::AsyncProfiler});
  chunk.setting("jdk.ExecutionSample", "event", "wall")
      .setting("jdk.ExecutionSample", "interval", "0");
  const auto stack = chunk.stack({{"", "unknown_Java", 0, kNative}});
  chunk.event("profiler.WallClockSample", 0,
              varint(chunk.thread("main")) + varint(stack) + varint(0) + varint(7) + varint(0));
  const Profile profile = load(chunk.finish());
  EXPECT_EQ(valueByEvent(profile), (Counts{{"wall", 350 * kMillisecond}}));
  EXPECT_EQ(assessQuality(Selection(profile, {})).broken.total().samples, 7);
}

class Damaged : public InFolder {
 protected:
  std::string rewritten(const std::vector<std::string>& contents) {
    std::vector<std::string> paths;
    paths.reserve(contents.size());
    for (const std::string& bytes : contents)
      paths.push_back(write(std::to_string(paths.size()), bytes));
    jfr_import::Archive archive;
    const Profile profile = loadProfile(paths, &archive);
    std::string out;
    jfr_import::rewrite(
        archive, profile, [](std::size_t, std::size_t) { return true; },
        [&](std::string_view bytes) { out += bytes; });
    return out;
  }
};

TEST_F(Damaged, ACutAnywhereKeepsEveryCompleteFlush) {
  Chunk chunk;
  std::vector<std::size_t> flush_ends = {chunk.bytes().size()};
  for (const char* stack : {"App.a", "App.b", "App.c"}) {
    flush_ends.push_back(chunk.sample(0, "main", stack).flush().bytes().size());
  }
  const std::string whole = chunk.bytes();
  for (std::size_t size = 0; size < whole.size();
       size += size < 80 || size > flush_ends[0] ? 1 : 97) {
    SCOPED_TRACE(size);
    if (size < flush_ends[0]) {
      EXPECT_THROW(load(whole.substr(0, size)), Failure);
      continue;
    }
    const Profile profile = load(whole.substr(0, size));
    const auto complete = std::ranges::upper_bound(flush_ends, size) - flush_ends.begin() - 1;
    ASSERT_EQ(stacksOf(profile).size(), complete);
    ASSERT_THAT(warningCodes(profile), IsSupersetOf({"torn-file", "unfinished-recording"}));
  }
}

TEST_F(Damaged, AFlushThatTheHeaderMissedIsKeptAndRepaired) {
  Chunk chunk;
  const std::string header = chunk.sample(0, "main", "App.a").flush().bytes().substr(0, 68);
  chunk.sample(kSecond, "main", "App.b").flush().sample(2 * kSecond, "main", "App.unflushed");
  const std::string torn = header + chunk.bytes().substr(68);
  const Counts flushed{{"App.a", 1}, {"App.b", 1}};
  EXPECT_EQ(stacksOf(load(torn)), flushed);
  const Profile repaired = load(rewritten({torn}));
  EXPECT_EQ(stacksOf(repaired), flushed);
  EXPECT_EQ(repaired.duration(), 1s);
  EXPECT_THAT(repaired.warnings, IsEmpty());
}

TEST_F(Damaged, TheStartOfAnotherChunkCostsNothing) {
  const std::string first = Chunk().sample(0, "main", "App.a").flush().bytes();
  for (std::size_t size = 1; size < 100; ++size) {
    const Profile profile = load(first + first.substr(0, size));
    ASSERT_EQ(stacksOf(profile), (Counts{{"App.a", 1}})) << size;
    ASSERT_THAT(warningCodes(profile), Contains("torn-file")) << size;
  }
}

TEST_F(Damaged, ChunksAfterACutOneAreRead) {
  const std::string cut = Chunk().sample(0, "main", "App.a").finish();
  const Profile profile =
      load(cut.substr(0, cut.size() - 9) + Chunk({.pid = 2}).sample(0, "main", "App.b").finish());
  EXPECT_EQ(stacksOf(profile), (Counts{{"App.b", 1}}));
}

TEST_F(Damaged, ReadingResumesAtTheCheckpointAfterCorruptBytes) {
  Chunk chunk;
  const std::size_t spoiled = chunk.sample(0, "main", "App.a").flush().bytes().size();
  std::string bytes = chunk.sample(0, "main", "App.b").flush().sample(0, "main", "App.c").finish();
  bytes.replace(spoiled, 4, 4, '\0');
  const Profile profile = load(bytes);
  EXPECT_EQ(stacksOf(profile), (Counts{{"App.a", 1}, {"App.c", 1}}));
  EXPECT_THAT(warningCodes(profile), Contains("corrupt-file"));
}

TEST_F(Damaged, ACutGzipFileGivesWhatItHolds) {
  const std::string packed = gzipped(Chunk().sample(0, "main", "App.a").finish());
  const Profile profile = load(packed.substr(0, packed.size() - 4));
  EXPECT_EQ(stacksOf(profile), (Counts{{"App.a", 1}}));
  EXPECT_THAT(warningCodes(profile), Contains("torn-file"));
}

TEST_F(Damaged, ForeignFilesAreRefusedByName) {
  const auto refusal = [&](const std::string& bytes, const char* text) {
    EXPECT_THAT([&] { load(bytes); }, ThrowsMessage<Failure>(HasSubstr(text)));
  };
  refusal("", "is empty");
  refusal(
      "\x7f"
      "ELF",
      "not a recording");
  refusal(gzipped(std::string(1 << 20, '\0')), "not a recording");
  refusal(std::string("FLR\0\0\0\0\x09", 8) + std::string(100, 'x'), "format 0.9");
}

TEST_F(Damaged, AnyMutationIsReadOrRefusedAndItsRepairReadsTheSame) {
  std::string original;
  for (const Writer writer : {Writer::Jloupe, Writer::Jdk}) {
    Chunk chunk({.writer = writer, .extra_fields = writer == Writer::Jdk});
    for (int i = 0; i < 20; ++i) {
      chunk.sample(i * kSecond, "main", "App.main;App.m" + std::to_string(i) + ";read").flush();
    }
    original += chunk.finish();
  }
  std::mt19937 random(1);
  int survivors = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = original;
    for (unsigned left = 1 + random() % 3; left > 0; --left) {
      const std::size_t at = random() % (random() % 4 == 0 ? 68 : bytes.size());
      const std::size_t length = random() % 2 == 0 ? 1 : random() % 12;
      bytes.replace(at, length, random() % 8 == 0 ? 0 : length,
                    static_cast<char>(random() % 2 == 0 ? 0xff : random()));
    }
    try {
      const Profile profile = load(bytes);
      const Selection selection(profile, {});
      assessQuality(selection);
      std::uint64_t roots = 0;
      visitCallTree(selection, {},
                    [&](const TreeNode& node) { roots += node.depth == 0 ? node.total : 0; });
      ASSERT_EQ(roots, selection.total().value) << round;
      const Profile repaired = load(rewritten({bytes}));
      ASSERT_EQ(Selection(repaired, {}).total().samples, selection.total().samples) << round;
      ++survivors;
    } catch (const Failure& failure) {
      ASSERT_THAT(failure.what(), HasSubstr(path(""))) << round;
    }
  }
  EXPECT_GT(survivors, 300);
}

TEST_F(Damaged, MergedRecordingsShareNoKeyAndKeepTheirTimes) {
  const ChunkShape later{
      .pid = 2, .start = ChunkShape().start + 5 * kSecond, .ticks_per_second = 1000};
  const std::string merged = rewritten({Chunk(later).sample(kSecond, "b", "Other.b").finish(),
                                        Chunk().sample(0, "a", "App.a").finish()});
  jfr_import::Archive archive;
  const Profile profile = loadProfile(std::vector{write("merged.jfr", merged)}, &archive);
  EXPECT_EQ(stacksOf(profile), (Counts{{"App.a", 1}, {"Other.b", 1}}));
  EXPECT_EQ(profile.tracks.at(0).samples.at(1).time - profile.start(), 6s);

  // A stock reader goes by the first chunk's clock, and by the first meaning of each key.
  std::vector<std::uint64_t> stack_keys;
  for (const jfr_import::ArchivedChunk& archived : archive) {
    jfr_import::Cursor sample =
        archived.chunk.fieldsOf(archived.chunk.events[archived.samples.at(0).event]);
    EXPECT_EQ(archive[0].chunk.clock.toInstant(sample.varint()),
              profile.tracks[0].samples[stack_keys.size()].time);
    sample.varint();
    stack_keys.push_back(sample.varint());
  }
  EXPECT_NE(stack_keys.at(0), stack_keys.at(1));
}

TEST_F(Damaged, RecordingsWhoseTypeIdsClashAreNotMerged) {
  const std::vector inputs{Chunk().finish(), Chunk({.pid = 2, .first_type_id = 11}).finish()};
  EXPECT_THAT([&] { rewritten(inputs); }, ThrowsMessage<Failure>(HasSubstr("cannot share")));
}

}  // namespace
}  // namespace jloupe::tool
