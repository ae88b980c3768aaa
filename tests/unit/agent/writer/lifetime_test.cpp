// When the writer writes, and how it ends.

#include <csignal>
#include <future>
#include <thread>

#include "unit/agent/writer/writer_fixture.h"

namespace jloupe::agent {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

using Lifetime = WriterFixture;

std::ptrdiff_t openDescriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

TEST_F(Lifetime, TheFileIsValidBeforeTheJvmIsAskedAnything) {
  const auto writer = jvm.open("file={}/profile.jfr");
  EXPECT_THAT(read().chunks, SizeIs(1));
  EXPECT_FALSE(writer->flushNow());
  EXPECT_TRUE(writer->stop());
  EXPECT_EQ(jvm.facts_asked + jvm.stops, 0);
}

TEST_F(Lifetime, SamplesReachTheFileAndTheJvmIsTickedUnasked) {
  const auto writer = jvm.start();
  jvm.sample("f");
  EXPECT_TRUE(eventually([&] { return writer->status().samples == 1 && jvm.ticks >= 2; }));
}

TEST_F(Lifetime, AWatchOfTheHeapDoesNotWaitForTheNextTick) {
  std::atomic<int> looks = 0;
  jvm.on_watch = [&] {
    ++looks;
    return monotonicNow();
  };
  const auto writer = jvm.start();
  EXPECT_TRUE(eventually([&] { return looks > 100 + 10 * jvm.ticks; }));
}

TEST_F(Lifetime, FlushNowReturnsWithAllSamplesInTheFile) {
  const auto writer = jvm.start();
  jvm.sample("f");
  jvm.sample("g");
  ASSERT_TRUE(writer->flushNow());
  EXPECT_THAT(read().leafMethods(), ElementsAre("f", "g"));
  EXPECT_THAT(read().events("jloupe.RecordingEnd"), IsEmpty());
  EXPECT_EQ(writer->status().samples, 2);
  EXPECT_EQ(writer->status().path, jvm.folder / "profile.jfr");
  EXPECT_FALSE(writer->finished());
}

TEST_F(Lifetime, StopKeepsTheLastSampleAndMayBeRepeated) {
  const std::ptrdiff_t descriptors = openDescriptors();
  jvm.on_stop = [&] { jvm.sample("last"); };
  const auto writer = jvm.start();
  auto other = std::async(std::launch::async, [&] { return writer->stop(); });
  EXPECT_THAT(stopAndRead(*writer).leafMethods(), ElementsAre("last"));
  EXPECT_TRUE(other.get());
  EXPECT_TRUE(writer->stop());
  EXPECT_TRUE(writer->finished());
  EXPECT_TRUE(writer->flushNow());
  EXPECT_EQ(jvm.stops, 1);
  EXPECT_EQ(openDescriptors(), descriptors);
}

TEST_F(Lifetime, ATimeoutEndsTheRecordingInOrder) {
  const std::ptrdiff_t descriptors = openDescriptors();
  const auto writer = jvm.start("file={}/profile.jfr,timeout=50ms");
  ASSERT_TRUE(eventually([&] { return writer->finished(); }));
  EXPECT_THAT(read().events("jloupe.RecordingEnd"), SizeIs(1));
  EXPECT_GE(writer->status().elapsed, 50ms);
  EXPECT_EQ(jvm.stops, 1);
  EXPECT_EQ(openDescriptors(), descriptors);
}

TEST_F(Lifetime, ChunktimeBeginsAChunk) {
  const auto writer = jvm.start("file={}/profile.jfr,chunktime=1s");
  ASSERT_TRUE(eventually([&] { return jvm.facts_asked >= 2; }));
  EXPECT_GE(stopAndRead(*writer).chunks.at(1).start, 1'000'000'000);
}

TEST_F(Lifetime, AStuckWriterDoesNotHoldUpItsCallers) {
  std::promise<void> release;
  jvm.on_start = [&] { release.get_future().wait(); };
  const auto writer = jvm.start();
  auto flushed = std::async(std::launch::async, [&] { return writer->flushNow(); });
  EXPECT_FALSE(writer->stop());
  EXPECT_FALSE(flushed.get());
  release.set_value();
  EXPECT_TRUE(writer->stop());
}

TEST_F(Lifetime, AWriterThatIsOnlySlowIsWaitedFor) {
  jvm.on_start = [] {
    const Nanos end = monotonicNow() + std::chrono::seconds(6);
    while (monotonicNow() < end) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  };
  EXPECT_TRUE(jvm.start()->stop());
}

TEST_F(Lifetime, SignalsThatStarveTheWriterAreStoppedWithoutIt) {
  jvm.on_start = [&] { EXPECT_TRUE(eventually([&] { return !jvm.has_signals; })); };
  EXPECT_TRUE(jvm.start()->stop());
}

TEST_F(Lifetime, TheThreadIsNamedAndTakesOnlyItsOwnFaults) {
  sigset_t blocked;
  std::array<char, 16> name{};
  jvm.on_start = [&] {
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    pthread_getname_np(pthread_self(), name.data(), name.size());
  };
  ASSERT_TRUE(jvm.start()->stop());
  EXPECT_STREQ(name.data(), "jloupe writer");
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGPROF, SIGCHLD, SIGRTMAX}) {
    EXPECT_TRUE(sigismember(&blocked, signal)) << signal;
  }
  EXPECT_FALSE(sigismember(&blocked, SIGSEGV));
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  EXPECT_FALSE(sigismember(&blocked, SIGINT));
}

TEST_F(Lifetime, AnExceptionEndsTheRecordingNotTheProcess) {
  jvm.on_start = [] { throw std::bad_alloc(); };
  const auto writer = jvm.start();
  ASSERT_TRUE(eventually([&] { return writer->finished(); }));
  EXPECT_THAT(jvm.warnings.all(), ElementsAre(Field(&Warning::message, HasSubstr("memory"))));
  EXPECT_EQ(jvm.stops, 1);
}

TEST_F(Lifetime, NoSampleIsLostOrDoubledBetweenChunksAndFiles) {
  const auto writer = jvm.start("file={}/%n.jfr,loop=1s,chunksize=20k");
  std::atomic<bool> done = false;
  const auto produce = [&](int thread) {
    std::vector<std::string> made;
    while (!done) {
      made.push_back(std::to_string(thread) + "-" + std::to_string(made.size()));
      jvm.sample([&](Walk& walk) { return std::vector{walk.interpreted(made.back())}; }, thread);
      std::this_thread::sleep_for(1ms);
    }
    return made;
  };
  auto first = std::async(std::launch::async, produce, 1);
  auto second = std::async(std::launch::async, produce, 2);
  EXPECT_TRUE(eventually([&] { return writer->flushNow() && jvm.folder.names().size() >= 3; }));
  done = true;
  std::vector<std::string> made = first.get();
  std::ranges::copy(second.get(), std::back_inserter(made));
  ASSERT_TRUE(writer->stop());

  const std::size_t files = jvm.folder.names().size();
  std::string joined;
  for (std::size_t i = 0; i < files; ++i) {
    const std::string name = std::to_string(i) + ".jfr";
    EXPECT_THAT(read(name).events("jloupe.RecordingEnd"), SizeIs(1)) << name;
    joined += readFile(jvm.folder / name);
  }
  std::vector<std::string> written = decoder::decode(joined).leafMethods();
  std::ranges::sort(made);
  std::ranges::sort(written);
  EXPECT_EQ(written, made);
}

}  // namespace
}  // namespace jloupe::agent
