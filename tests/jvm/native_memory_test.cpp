#include <nlohmann/json.hpp>

#include "jvm/harness/findings.h"
#include "jvm/harness/jvm_test.h"
#include "jvm/harness/resources.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

constexpr double kMebibyte = 1 << 20;

Matcher<double> withinFivePercentOf(double known) {
  return DoubleNear(known, 0.05 * known);
}

// The JVM allocates a little as it links a native method, and that too has its chance of a sample.
// So only the blocks of the library's own function have a known weight.
Samples formsIn(const Samples& samples, const std::string& method = "keepEachForm") {
  return samples.in("NativeBlocks." + method).in("allocate_each_form");
}

class NativeMemory : public JvmTest {
 protected:
  [[nodiscard]] Samples held(const std::string& file = "profile.jfr") const {
    return samplesOf(file, "nativemem-live");
  }

  // Attaches for the program's step 1, and returns what that printed.
  Outcome recordLeak(const std::string& kept_per_round, const Words& options) const {
    Process jvm =
        start(java({.program = {"NativeLeak", kept_per_round},
                    .flags = {"-XX:NativeMemoryTracking=summary", "-XX:TieredStopAtLevel=1",
                              "-XX:+UseSerialGC", "-Xmx64m"}}));
    const std::string pid = idWhenReady(jvm);
    run(Words{tool(), "start", pid} + options).orThrow();
    takeStep(jvm, path(""), 1);
    run({tool(), "stop", pid}).orThrow();
    return endSurvivor(jvm);
  }
};

class NativeMemoryOnOneJdk : public NativeMemory {};
class WithEachAllocator : public NativeMemory {};

JLOUPE_RUN_ON(NativeMemory, asOrdinaryUser(oldestAndNewestJdk()), asOrdinaryUser(allJdks()));
JLOUPE_RUN_ON(NativeMemoryOnOneJdk, asOrdinaryUser(onUsualJdk()), asOrdinaryUser(onUsualJdk()));
JLOUPE_RUN_ON(WithEachAllocator, withVariants(onUsualJdk(), {"glibc", "jemalloc", "tcmalloc"}),
              withVariants(allJdks(), {"glibc", "jemalloc", "tcmalloc"}));

TEST_P(NativeMemory, ALeakBesideTenTimesAsMuchThatIsFreedHasItsBytesAndItsLine) {
  const Outcome jvm = recordLeak("1", {"--nativemem", "64k"});
  const Samples blocks = held();
  const double buffers = blocks.in("NativeLeak.leakBuffer").weight();
  const Samples deflaters = blocks.in("NativeLeak.leakDeflater");
  EXPECT_THAT(buffers, withinFivePercentOf(jvm.fact("tracked")));
  EXPECT_THAT(buffers + deflaters.weight(), withinFivePercentOf(jvm.fact("counted")));
  EXPECT_LT(blocks.in("NativeLeak.useAndFree").weight(), kMebibyte);
  EXPECT_THAT(deflaters.describe(), HasSubstr("Java_java_util_zip_Deflater_init"));
  EXPECT_THAT(samplesOf("profile.jfr", "nativemem").in("NativeLeak.useAndFree").weight(),
              withinFivePercentOf(10 * (buffers + deflaters.weight())));

  const int line = lineWith(JLOUPE_SOURCE "/tests/jvm/programs/NativeLeak.java", "// leaks");
  EXPECT_THAT(parseFindings(report("findings", "profile.jfr")),
              Contains(isFinding("native-leak", "NativeLeak.leakDeflater", line)));
  const auto memory = nlohmann::json::parse(report("memory", "profile.jfr"));
  const auto& largest = memory.at("rows").at(0);
  EXPECT_EQ(largest.at("line"), line);
  EXPECT_GT(largest.at("greatest_age"), 6e9);  // Its 300 rounds sleep for that long.
  EXPECT_GT(largest.at("mean_age"), 3e9 * 0.95);
  EXPECT_LT(largest.at("mean_age"), largest.at("greatest_age"));
}

TEST_P(NativeMemoryOnOneJdk, WithCpuAloneALeakIsFoundWithTheCommandThatShowsItsStack) {
  recordLeak("1", {});
  EXPECT_THAT(parseFindings(report("findings", "profile.jfr")),
              Contains(AllOf(Field(&ReportedFinding::code, "native-leak"),
                             Field(&ReportedFinding::command, HasSubstr("nativemem")))));
}

TEST_P(NativeMemoryOnOneJdk, WhatIsAllFreedIsNoLeak) {
  recordLeak("0", {"-e", "nativemem"});
  EXPECT_THAT(parseFindings(report("findings", "profile.jfr")),
              Not(Contains(Field(&ReportedFinding::code, "native-leak"))));
}

TEST_P(WithEachAllocator, EachFormOfALibraryThatIsLoadedLaterIsCountedOnce) {
  const std::map<std::string, std::string> preloaded{
      {"glibc", ""}, {"jemalloc", "libjemalloc.so.2"}, {"tcmalloc", "libtcmalloc_minimal.so.4"}};
  const Recorded recorded =
      record({.program = {"NativeBlocks", "forms"},
              .options = "event=nativemem",
              .through = {"env", "LD_PRELOAD=" + preloaded.at(GetParam().variant)}});
  EXPECT_THAT(recorded.jvm.err, Not(HasSubstr("preloaded")));
  EXPECT_THAT(recorded.quality.warnings, Not(Contains("library-not-hooked")));
  for (const char* method : {"keepEachForm", "freeEachForm"})
    EXPECT_EQ(formsIn(recorded.samples, method).weight(), 12 * kMebibyte)
        << recorded.samples.describe();
  EXPECT_EQ(formsIn(held()).weight(), 10.5 * kMebibyte);
  EXPECT_THAT(formsIn(held(), "freeEachForm"), IsEmpty());
}

// More are kept than the list has room for, so some stand for others.
TEST_P(NativeMemoryOnOneJdk, SmallBlocksInARhythmHaveTheirWeight) {
  const Recorded recorded =
      record({.program = {"NativeBlocks", "small"}, .options = "nativemem=4k,chunktime=1s"});
  const double kept = recorded.jvm.fact("kept");
  EXPECT_THAT(recorded.samples.in("NativeBlocks.keepSmallBlocks").weight(),
              withinFivePercentOf(kept * 1024 / 200));
  EXPECT_THAT(held().in("NativeBlocks.keepSmallBlocks").weight(), withinFivePercentOf(kept));
  EXPECT_LE(held().size(), 8192);
}

TEST_P(NativeMemory, HooksBearNewThreadsDlopenForkAndSignalsInsideMalloc) {
  const Recorded recorded =
      record({.program = {"NativeBlocks", "storm"},
              .options = "event=cpu+nativemem,nativelock=0,interval=200us,clock=random"});
  const double churned = recorded.jvm.fact("churned");
  ASSERT_GT(churned, 0);
  EXPECT_THAT(recorded.samples.in("churn_blocks"), Not(IsEmpty()));
  EXPECT_THAT(samplesOf("profile.jfr", "nativemem").in("churn_blocks").weight(),
              withinFivePercentOf(churned));
  EXPECT_THAT(held().in("churn_blocks"), IsEmpty());
}

TEST_P(NativeMemoryOnOneJdk, AfterStopTheImportsAreAsTheyWereAndTheNextRecordingStartsAnew) {
  Process jvm = start(java({.program = {"NativeBlocks", "steps"}}));
  const std::string pid = idWhenReady(jvm);
  for (int step = 1; step < 5; step += 2) {
    run({tool(), "start", "-e", "nativemem,nativelock", pid}).orThrow();
    takeStep(jvm, path(""), step);
    EXPECT_EQ(jvm.soFar().fact("own"), 0);
    run({tool(), "stop", pid}).orThrow();
    takeStep(jvm, path(""), step + 1);
    EXPECT_EQ(jvm.soFar().fact("own"), 1);
    EXPECT_EQ(formsIn(held()).weight(), 10.5 * kMebibyte);
  }
}

TEST_P(NativeMemoryOnOneJdk, TheFilesOfALoopCountEachBlockOnce) {
  Process jvm = start(javaWithAgent(
      {.program = {"NativeBlocks", "steps"}, .options = "nativemem,loop=1s,file=loop-%n.jfr"}));
  const std::string pid = idWhenReady(jvm);
  takeStep(jvm, path(""), 1);
  const auto files = [&] {
    Words names = namesIn(path(""));
    std::erase_if(names, [](const std::string& name) {
      return !name.starts_with("loop-") || !name.ends_with(".jfr");
    });
    return names;
  };
  awaitCondition("two more files",
                 [&, before = files().size()] { return files().size() >= before + 2; });
  run({tool(), "stop", pid}).orThrow();
  const Words command{tool(), "report", "-e", "nativemem-live", "--view", "samples", "--json"};
  EXPECT_EQ(formsIn(parseSamples(run(command + files()).orThrow().out)).weight(), 10.5 * kMebibyte);
  EXPECT_EQ(formsIn(held(files().back())).weight(), 10.5 * kMebibyte);
}

// It hooks neither mmap nor memalign and valloc.
TEST_P(NativeMemoryOnOneJdk, AsyncProfilersRecordingHasWhatWasNotFreed) {
  run(java({.program = {"NativeBlocks", "small"},
            .flags = {asyncProfiler("start,nativemem=4k,file=peer.jfr")}}))
      .orThrow();
  const double allocated =
      samplesOf("peer.jfr", "nativemem").in("NativeBlocks.keepSmallBlocks").weight();
  EXPECT_THAT(allocated, withinFivePercentOf(400'000 * 1024));
  // Its fixed interval keeps step with the program's rhythm, so only its own events can say which
  // blocks it has met.
  const Words sizes = linesOf(run({jdk().tool("jfr"), "print", "--stack-depth", "0", "--events",
                                   "profiler.Malloc", "peer.jfr"})
                                  .orThrow()
                                  .out);
  const auto kept = static_cast<double>(std::ranges::count(sizes, "  size = 200 bytes"));
  EXPECT_NEAR(static_cast<double>(held("peer.jfr").in("NativeBlocks.keepSmallBlocks").size()), kept,
              0.01 * kept + 3);
}

TEST_P(NativeMemoryOnOneJdk, AsyncProfilersWordsChooseTheSameEvents) {
  const auto eventsUnder = [&](const std::string& options) {
    (void)record({.program = {"NativeBlocks", "forms"}, .options = options});
    return nlohmann::json::parse(report("summary", "profile.jfr")).at("events").get<Words>();
  };
  EXPECT_THAT(eventsUnder("nativemem=1m,nofree"), ElementsAre("nativemem"));
  EXPECT_THAT(eventsUnder("ttsp"), Contains("safepoints"));
  EXPECT_THAT(eventsUnder("all"), IsSupersetOf({"cpu", "wall", "alloc", "live", "lock", "nativemem",
                                                "nativemem-live", "nativelock"}));
}

TEST_P(NativeMemoryOnOneJdk, EachKindOfNativeLockHasTheTimeThatItWasWaitedFor) {
  const Recorded recorded =
      record({.program = {"NativeBlocks", "locks"}, .options = "event=nativelock"});
  const Samples waits = recorded.samples.in("NativeBlocks.waitForLock");
  int kind = 0;
  for (const char* function : {"mutex_lock", "rwlock_rdlock", "rwlock_wrlock"}) {
    const Samples own = waits.where([&](const ReportedSample& wait) {
      return wait.stack.back().find(function) != std::string::npos;
    });
    EXPECT_THAT(own.weight(),
                withinFivePercentOf(recorded.jvm.fact("waited" + std::to_string(kind++))))
        << waits.describe();
  }
}

TEST_P(NativeMemoryOnOneJdk, ALibraryWithDwarfHasLinesAndSource) {
  const std::string source = JLOUPE_SOURCE "/tests/jvm/native/native_blocks.c";
  std::filesystem::copy_file(source, path("native_blocks.c"));
  (void)record({.program = {"NativeBlocks", "divide"}, .options = "interval=2ms"});
  const int call = lineWith(source, "// call of the division");
  const ReportedLine hottest = parseLines(report("lines", "profile.jfr")).at(0);
  EXPECT_EQ(hottest.method, "Java_NativeBlocks_divide");
  EXPECT_EQ(hottest.line, call);
  EXPECT_THAT(
      run({tool(), "annotate", "--method", "Java_NativeBlocks_divide"}).orThrow().out,
      AllOf(HasSubstr("Java_NativeBlocks_divide:" + std::to_string(call)),
            HasSubstr("divide_often:" + std::to_string(lineWith(source, "// inlined division"))),
            HasSubstr("x = x / divisor")));

  // As a distribution ships it.
  const std::string library = nativeLibrary("native_blocks");
  run({"objcopy", "--only-keep-debug", library, "blocks.debug"}).orThrow();
  run({"objcopy", "--strip-debug", library, "stripped.so"}).orThrow();
  std::filesystem::rename(path("stripped.so"), library);
  EXPECT_EQ(parseLines(report("lines", "profile.jfr")).at(0).line, -1);
  const Outcome with_file =
      run({tool(), "report", "--view", "lines", "--json", "--library", "blocks.debug"}).orThrow();
  EXPECT_EQ(parseLines(with_file.out).at(0).line, call);
}

class MemoryOfEachCollector : public JvmTest {};

std::vector<Setting> withMemoryCollectors(const std::vector<Setting>& jdks,
                                          const Words& collectors) {
  std::vector<Setting> all = withVariants(asOrdinaryUser(jdks), collectors);
  std::erase_if(all,
                [](const Setting& each) { return each.jdk.version < 17 && each.variant == "Z"; });
  return all;
}

JLOUPE_RUN_ON(MemoryOfEachCollector, withMemoryCollectors(oldestAndNewestJdk(), {"G1", "Z"}),
              withMemoryCollectors(allJdks(), {"Serial", "Parallel", "G1", "Z"}));

TEST_P(MemoryOfEachCollector, ARecordingAndStatShowEachPartOfResidentMemory) {
  Process jvm = start(
      java({.program = {"KnownMemory"},
            .flags = {"-agentpath:" + agent() + "=counters", "-XX:+Use" + GetParam().variant + "GC",
                      "-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch"}}));
  const std::string pid = idWhenReady(jvm);
  // The counter of direct buffers is refreshed each second.
  run({tool(), "record", "-d", "1200ms", pid}).orThrow();
  const auto recorded =
      nlohmann::json::parse(report("memory", "profile.jfr")).at("readings").back();
  const auto watched = nlohmann::json::parse(run({tool(), "stat", "--json", pid}).orThrow().out);
  // Linux counts a page of ZGC's heap once for each address that it has.
  const std::int64_t shared = kilobytesOf(pid, "RssShmem:");
  const double resident = 1024.0 * static_cast<double>(kilobytesOf(pid, "VmRSS:") - shared +
                                                       std::min<std::int64_t>(shared, 128 << 10));
  for (const auto& [reading, prefix] : {std::pair(recorded, ""), std::pair(watched, "memory_")}) {
    SCOPED_TRACE(reading.dump());
    const auto bytesOf = [&use = reading, start = std::string(prefix)](const char* part) {
      return use.at(start + part).template get<double>();
    };
    EXPECT_THAT(bytesOf("resident"), withinFivePercentOf(resident));
    EXPECT_THAT(bytesOf("heap"), withinFivePercentOf(128 * kMebibyte));
    EXPECT_THAT(bytesOf("direct_buffers"), withinFivePercentOf(64 * kMebibyte));
    EXPECT_THAT(bytesOf("thread_stacks"),
                AllOf(Gt(40 * 0.4 * kMebibyte), Lt(resident - 192 * kMebibyte)));
    EXPECT_GT(bytesOf("code_cache"), 0);
    double sum = 0;
    for (const char* part : {"heap", "metaspace", "code_cache", "thread_stacks", "direct_buffers",
                             "mapped_files", "rest"})
      sum += bytesOf(part);
    EXPECT_EQ(sum, bytesOf("resident"));
  }
  EXPECT_THAT(run({tool(), "stat", "--memory", pid}).orThrow().out, HasSubstr(" 64.0M "));
}

}  // namespace
}  // namespace jloupe
