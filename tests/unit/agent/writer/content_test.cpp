// What a recording holds.

#include <unistd.h>

#include "unit/agent/writer/writer_fixture.h"

extern "C" [[gnu::noinline]] int plain_function(int value) {
  return value + 1;
}

namespace jloupe::agent {

[[gnu::noinline]] int mangledFunction(int value) {
  return value + 2;
}

namespace {

using namespace std::chrono_literals;
using decoder::Recording;
using decoder::Value;
using testing::AllOf;
using testing::ElementsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::Not;
using testing::SizeIs;

using Content = WriterFixture;

TEST_F(Content, EveryKindOfFrameIsNamedAsTheFormatSays) {
  const auto writer = jvm.start();
  jvm.sample([&](Walk& walk) {
    const RecordId inner = walk.method("a/Inner", "get");
    const RecordId outer = walk.method("a/Outer", "run");
    return std::vector{jvm.native(reinterpret_cast<void*>(&plain_function)),
                       jvm.native(reinterpret_cast<void*>(&mangledFunction)),
                       Frame::nativeGap(),
                       walk.stub("jbyte_arraycopy"),
                       walk.compiled({{inner, 15}, {inner, 0}, {outer, 3}}),
                       walk.compiled({{outer, 10}}, true),
                       Frame::interpreted(walk.method("a/Bare", "call", false), 4),
                       walk.interpreted("main", kNoBytecodeIndex),
                       Frame::marking(Mark::UnknownCode)};
  });
  EXPECT_THAT(
      stopAndRead(*writer).stacks(),
      ElementsAre(ElementsAre("agent_writer_test.plain_function:0 Native",
                              "agent_writer_test.jloupe::agent::mangledFunction:0 C++",
                              "(stub).(unknown native frames):0 Native",
                              "(stub).jbyte_arraycopy:0 Native", "a/Inner.get:101 Inlined",
                              "a/Inner.get:100 Inlined", "a/Outer.run:100 JIT compiled",
                              "a/Outer.run:101 C1 compiled", "a/Bare.call:0 Interpreted",
                              "a/App.main:100 Interpreted", ".[broken: unknown code]:0 Native")));
}

TEST_F(Content, NativeFramesOfSeveralLibrariesAndFlushesGetTheirOwnNames) {
  const auto writer = jvm.start();
  const Frame own = jvm.native(reinterpret_cast<void*>(&plain_function));
  const Frame libc = jvm.native(reinterpret_cast<void*>(&getppid));
  const Frame later = jvm.native(reinterpret_cast<void*>(&mangledFunction));
  for (const Frame frame : {libc, own, libc}) jvm.sample([&](Walk&) { return std::vector{frame}; });
  ASSERT_TRUE(writer->flushNow());
  jvm.sample([&](Walk&) { return std::vector{later, own}; });
  EXPECT_THAT(
      stopAndRead(*writer).leafMethods(),
      ElementsAre("getppid", "plain_function", "getppid", "jloupe::agent::mangledFunction"));
}

TEST_F(Content, OnlyCutStacksAreTruncated) {
  const auto writer = jvm.start();
  for (const Mark mark : {Mark::Truncated, Mark::FrozenFrames, Mark::NoUnwindInfo}) {
    jvm.sample([&](Walk& walk) {
      return std::vector{walk.interpreted("f"), Frame::marking(mark)};
    });
  }
  std::vector<std::int64_t> flags;
  for (const Value& sample : stopAndRead(*writer).events("jdk.ExecutionSample")) {
    flags.push_back(sample["stackTrace"]["truncated"].number);
  }
  EXPECT_THAT(flags, ElementsAre(1, 1, 0));
}

TEST_F(Content, PlacesWithTheSameMethodsAndLinesAreOneStack) {
  const auto writer = jvm.start();
  for (const int index : {1, 8, 12}) {
    jvm.sample([&](Walk& walk) {
      return std::vector{walk.compiled({{walk.method("a/App", "f"), index}}),
                         walk.interpreted("main", index % 10)};
    });
  }
  const std::vector<Value> samples = stopAndRead(*writer).events("jdk.ExecutionSample");
  ASSERT_THAT(samples, SizeIs(3));
  EXPECT_EQ(samples[0]["stackTrace"].number, samples[1]["stackTrace"].number);
  EXPECT_NE(samples[0]["stackTrace"].number, samples[2]["stackTrace"].number);
}

TEST_F(Content, AMarkMayBeAllThatAFlushHolds) {
  const auto writer = jvm.start();
  ASSERT_TRUE(writer->flushNow());
  jvm.sample([](Walk&) { return std::vector{Frame::marking(Mark::SystemTime)}; });
  EXPECT_THAT(stopAndRead(*writer).leafMethods(), ElementsAre(HasSubstr("[system time")));
}

TEST_F(Content, EachSampleIsFollowedByItsWeightAndAddress) {
  const auto writer = jvm.start();
  const Nanos before = readClock(CLOCK_REALTIME);
  jvm.sample([](Walk& walk) { return std::vector{walk.interpreted("f")}; }, 3, 30ms);
  const Nanos after = readClock(CLOCK_REALTIME);

  const decoder::Chunk chunk = stopAndRead(*writer).chunks.at(0);
  const auto sample = std::ranges::find(chunk.events, "jdk.ExecutionSample", &Value::type);
  ASSERT_LT(sample + 1, chunk.events.end());
  const Value& detail = sample[1];
  EXPECT_EQ(detail.type, "jloupe.Sample");
  EXPECT_EQ(detail["startTime"].number, (*sample)["startTime"].number);
  EXPECT_EQ(detail["sampledThread"].number, (*sample)["sampledThread"].number);
  EXPECT_EQ(detail["weight"].number, 30'000'000);
  EXPECT_EQ(detail["address"].number, FakeJvm::kPc);
  const Nanos time(chunk.start_since_epoch + detail["startTime"].number - chunk.start);
  EXPECT_THAT(time, AllOf(Ge(before - 100ms), Le(after + 100ms)));
}

TEST_F(Content, ThreadsHaveNamesIdsAndRoles) {
  const auto writer = jvm.start();
  for (const int thread : {0, 5, 0, 5}) {
    jvm.sample([](Walk& walk) { return std::vector{walk.interpreted("f")}; }, thread);
  }
  const std::vector<Value> roles = stopAndRead(*writer).events("jloupe.ThreadRole");
  ASSERT_THAT(roles, SizeIs(2));
  EXPECT_EQ(roles[0]["role"].text, "gc");
  EXPECT_EQ(roles[0]["thread"]["osName"].text, "GC Thread#0");
  EXPECT_TRUE(roles[0]["thread"]["javaName"].is_null);
  EXPECT_EQ(roles[1]["role"].text, "application");
  EXPECT_EQ(roles[1]["thread"]["javaName"].text, "worker 5");
  EXPECT_EQ(roles[1]["thread"]["javaThreadId"].number, 5);
  EXPECT_EQ(roles[1]["thread"]["osThreadId"].number, 1005);
}

TEST_F(Content, TheJvmsNamesBecomeUtf8) {
  const auto writer = jvm.start();
  jvm.sample("smile\xed\xa0\xbd\xed\xb8\x80");
  EXPECT_THAT(stopAndRead(*writer).leafMethods(), ElementsAre("smile\U0001F600"));
}

TEST_F(Content, TheStandardSampleHasJustTheJdksFields) {
  EXPECT_THAT(stopAndRead(*jvm.start()).chunks.at(0).field_names.at("jdk.ExecutionSample"),
              ElementsAre("startTime", "sampledThread", "stackTrace", "state"));
}

TEST_F(Content, ItSaysWhatWasSampledAndHow) {
  const Recording recording =
      stopAndRead(*jvm.start("file={}/profile.jfr,interval=3ms,jstackdepth=77"));
  const Value settings = recording.events("jloupe.Recording").at(0);
  EXPECT_EQ(settings["event"].text, "cpu");
  EXPECT_EQ(settings["clock"].text, "timer");
  EXPECT_EQ(settings["interval"].number, 3'000'000);
  EXPECT_EQ(settings["maxDepth"].number, 77);
  EXPECT_EQ(settings["firstDetailedCompileId"].number, 7);
  EXPECT_EQ(recording.events("jdk.ActiveSetting").at(1)["value"].text, "3000000");

  const Value information = recording.events("jdk.JVMInformation").at(0);
  EXPECT_EQ(information["jvmName"].text, "Fake VM");
  EXPECT_EQ(information["jvmVersion"].text, "25+1");
  EXPECT_EQ(information["jvmArguments"].text, "-Xmx1g");
  EXPECT_EQ(information["javaArguments"].text, "Main ***");
  EXPECT_EQ(information["pid"].number, getpid());
  const Nanos age = Nanos(recording.chunks[0].start_since_epoch) -
                    std::chrono::milliseconds(information["jvmStartTime"].number);
  EXPECT_THAT(age, AllOf(Ge(-100ms), Le(1h)));
}

TEST_F(Content, NoSecretReachesTheFile) {
  jvm.given_facts.arguments = {"-Ddb.password=hunter1", "-Dcolour=hunter4"};
  jvm.given_facts.flags = {"OnError=curl https://me:hunter2@host"};
  jvm.given_facts.java_command = "Main --token hunter3";
  jvm.given_facts.properties = {{"db.password", "hunter1"},
                                {"sun.java.command", "Main --token hunter3"}};
  EXPECT_THAT(stopAndRead(*jvm.start()).events("jdk.InitialSystemProperty"), SizeIs(2));
  EXPECT_THAT(readFile(jvm.folder / "profile.jfr"),
              AllOf(Not(HasSubstr("hunter")), HasSubstr("-Ddb.password=*** -Dcolour=***")));
}

TEST_F(Content, LossesAreCountedOnceByCause) {
  const auto writer = jvm.open("file={}/profile.jfr");
  jvm.store.countLoss(LossCause::StoreFull, FakeJvm::kCpu, {1, Nanos(10ms).count()});
  jvm.store.countLoss(LossCause::StoreFull, FakeJvm::kCpu, {1, Nanos(20ms).count()});
  writer->start();
  ASSERT_TRUE(writer->flushNow());
  const std::vector<Value> losses = stopAndRead(*writer).events("jloupe.LostSamples");
  ASSERT_THAT(losses, SizeIs(1));
  EXPECT_EQ(losses[0]["cause"].text, "the store was full");
  EXPECT_EQ(losses[0]["samples"].number, 2);
  EXPECT_EQ(losses[0]["weight"].number, 30'000'000);
}

TEST_F(Content, CpuUsageAddsUpToWhatTheProcessUsedSinceTheStart) {
  const auto used = [] { return readClock(CLOCK_PROCESS_CPUTIME_ID); };
  const auto burn = [&] {
    for (const Nanos end = used() + 30ms; used() < end;) {
    }
  };
  const auto writer = jvm.open("file={}/profile.jfr");
  burn();
  const Nanos before = used();
  writer->start();
  burn();
  ASSERT_TRUE(writer->flushNow());
  burn();
  ASSERT_TRUE(writer->stop());
  const Nanos at_most = used() - before;

  Nanos total{};
  for (const Value& usage : read().events("jloupe.CpuUsage")) {
    total += Nanos(usage["processTime"].number);
  }
  EXPECT_THAT(total, AllOf(Ge(60ms), Le(at_most)));
}

TEST_F(Content, EachChunkStandsAlone) {
  const auto writer = jvm.start("file={}/profile.jfr,chunksize=1");
  jvm.warnings.add("slow-clock", "The clock is slow.");
  for (const char* method : {"first", "second", "first"}) {
    jvm.sample(method);
    ASSERT_TRUE(writer->flushNow());
  }
  const Recording recording = stopAndRead(*writer);
  EXPECT_THAT(recording.leafMethods(), ElementsAre("first", "second", "first"));
  ASSERT_THAT(recording.chunks, SizeIs(Ge(4)));
  EXPECT_EQ(jvm.facts_asked, recording.chunks.size());
  for (const char* type :
       {"jloupe.Recording", "jdk.JVMInformation", "jdk.InitialSystemProperty", "jloupe.Warning"}) {
    EXPECT_THAT(recording.events(type), SizeIs(recording.chunks.size())) << type;
  }
  const std::vector<Value> roles = recording.events("jloupe.ThreadRole");
  ASSERT_THAT(roles, SizeIs(3));
  EXPECT_EQ(roles[0]["thread"].number, roles[2]["thread"].number);
  EXPECT_THAT(recording.events("jloupe.RecordingEnd"), SizeIs(1));
  EXPECT_EQ(recording.chunks.back().events.back().type, "jloupe.RecordingEnd");
}

TEST_F(Content, AHalfFullStoreBeginsAChunk) {
  const auto writer = jvm.start();
  jvm.sample("before");
  Store::Lease(jvm.store).records().allocate(std::size_t{9} << 20);
  ASSERT_TRUE(eventually([&] { return jvm.facts_asked == 2; }));
  jvm.sample("after");  // Its record has the id that the first one had.
  const Recording recording = stopAndRead(*writer);
  EXPECT_THAT(recording.chunks, SizeIs(2));
  EXPECT_THAT(recording.leafMethods(), ElementsAre("before", "after"));
}

TEST_F(Content, FullTablesBeginAChunkAndNoIdIsReused) {
  // The writer's copy of each name is three times the store's, so its own budget runs out first.
  const std::string padding(30'000, '\xff');
  const auto writer = jvm.start();
  std::vector<std::string> numbers;
  for (int i = 0; i < 250; ++i) {
    numbers.push_back(std::to_string(1000 + i));
    jvm.sample(numbers.back() + padding);
    if (i % 10 == 0) {
      ASSERT_TRUE(writer->flushNow());
    }
  }
  const Recording recording = stopAndRead(*writer);
  EXPECT_THAT(recording.chunks, SizeIs(2));
  std::vector<std::string> names = recording.leafMethods();
  for (std::string& name : names) name.resize(4);
  EXPECT_EQ(names, numbers);
}

TEST_F(Content, ARepeatedSampleTakesFewBytes) {
  const auto writer = jvm.start();
  const auto size = [&] {
    EXPECT_TRUE(writer->flushNow());
    return std::filesystem::file_size(jvm.folder / "profile.jfr");
  };
  jvm.sample("f");
  const std::size_t before = size();
  for (int i = 0; i < 1000; ++i) jvm.sample("f");
  EXPECT_LT(size() - before, 1000 * 32);
}

}  // namespace
}  // namespace jloupe::agent
