#include <random>

#include "tool/monitor/figures.h"
#include "tool/monitor/meter.h"
#include "tool/monitor/top_screen.h"
#include "unit/common/jvm/perf_fixture.h"
#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

const CounterCopy kNoCounters = {"", "there are none"};

Observation observed(Duration uptime, Duration cpu, std::vector<ThreadObservation> threads) {
  return {Instant{}, uptime, cpu, std::move(threads)};
}

// Its ticks are milliseconds.
PerfFile serialCounters(int collections, int pause_time, int eden_used) {
  return PerfFile()
      .number("sun.os.hrt.frequency", 1000)
      .ticks("sun.os.hrt.ticks", 1)
      .text("sun.gc.policy.name", "Copy:MSC")
      .text("sun.gc.cause", "No GC")
      .text("sun.gc.lastCause", "Allocation Failure")
      .number("sun.gc.collector.0.invocations", collections)
      .ticks("sun.gc.collector.0.time", pause_time)
      .ticks("sun.threads.vmOperationTime", pause_time)
      .number("sun.gc.generation.0.space.0.capacity", 1000)
      .number("sun.gc.generation.0.space.0.used", eden_used);
}

TEST(Meter, ThreadsCountByTheirNamesAndTheRestIsUnattributed) {
  const Reading reading = Meter().read(observed(1s, 300ms,
                                                {{1, 0s, "java", 1ms},
                                                 {2, 0s, "Zookeeper", 2ms},
                                                 {3, 0s, "GC Thread#0", 4ms},
                                                 {4, 0s, "G1 Conc#0", 8ms},
                                                 {5, 0s, "C2 CompilerThre", 16ms},
                                                 {6, 0s, "VM Thread", 32ms},
                                                 {7, 0s, "Service Thread", 64ms},
                                                 {8, 0s, "jloupe writer", 128ms}}),
                                       kNoCounters);
  EXPECT_EQ(reading.cpuOf(ThreadRole::Application), 3ms);
  EXPECT_EQ(reading.cpuOf(ThreadRole::Gc), 12ms);
  EXPECT_EQ(reading.cpuOf(CpuAccount::GcConcurrentMark), 8ms);
  EXPECT_EQ(reading.cpuOf(CpuAccount::GcVmThread), std::nullopt);
  EXPECT_EQ(reading.cpuOf(ThreadRole::Jit), 16ms);
  EXPECT_EQ(reading.cpuOf(ThreadRole::Vm), 96ms);
  EXPECT_EQ(reading.cpuOf(ThreadRole::Profiler), 128ms);
  EXPECT_EQ(reading.cpuOf(CpuAccount::Unattributed), 45ms);
}

TEST(Meter, AThreadThatEndsKeepsWhatWasSeenAlsoIfItsIdIsReused) {
  Meter meter;
  const ThreadObservation vm = {1, 0s, "VM Thread", 0ms};
  meter.read(observed(1s, 50ms, {vm, {2, 0s, "C2 CompilerThre", 50ms}}), kNoCounters);
  const Reading reading =
      meter.read(observed(2s, 130ms, {vm, {2, 1s, "worker", 70ms}}), kNoCounters);
  EXPECT_EQ(reading.cpuOf(ThreadRole::Jit), 50ms);
  EXPECT_EQ(reading.cpuOf(ThreadRole::Application), 70ms);
  EXPECT_EQ(reading.cpuOf(CpuAccount::Unattributed), 10ms);
}

TEST(Meter, AccountsOnlyGrowAndTheFiguresShownAddUp) {
  std::mt19937 random(1);
  const std::array names = {"VM Thread", "GC Thread#1", "C1 CompilerThre", "worker"};
  Observation observation = observed(0s, 0s, {{0, 0s, names[0], 0s}});
  observation.threads.resize(8, {1, 0s, "worker", 0s});
  Meter meter;
  Reading before;
  for (int round = 0; round < 300; ++round) {
    observation.uptime += 1s;
    for (int i = 0; ThreadObservation & thread : observation.threads) {
      const Duration work(random() % 50'000'000);
      thread.id = i++;
      thread.cpu += work;
      observation.process_cpu += work;
      if (thread.id > 0 && random() % 5 == 0)
        thread = {thread.id, observation.uptime, names.at(1 + random() % 3), 0s};
    }
    const Reading now = meter.read(observation, {serialCounters(round, 10 * round, 0).bytes(), ""});
    ASSERT_EQ(now.cpu.total(), observation.process_cpu);
    for (const auto& row : kCpuAccounts) ASSERT_GE(now.cpu[row.account], before.cpu[row.account]);
    for (const CpuFigures& figures : {cpuInPercent(before, now), cpuInSeconds(now)}) {
      double sum = 0;
      for (const std::string& part : figures.parts) sum += std::stod(part);
      ASSERT_NEAR(std::stod(figures.total), sum, 1e-6);
    }
    before = now;
  }
}

TEST(Meter, SerialGetsItsShareOfTheVmThreadAndNeverElapsedTime) {
  const Observation observation = observed(9s, 400ms, {{1, 0s, "VM Thread", 400ms}});
  const Reading reading = Meter().read(
      observation,
      {serialCounters(5, 3000, 0).ticks("sun.threads.vmOperationTime", 4000).bytes(), ""});
  EXPECT_EQ(reading.cpuOf(ThreadRole::Gc), 300ms);
  EXPECT_EQ(reading.cpuOf(ThreadRole::Vm), 100ms);
  EXPECT_THAT(reading.warnings, ElementsAre(Field(&Warning::code, "gc-on-vm-thread")));

  const Reading blind = Meter().read(observation, kNoCounters);
  EXPECT_EQ(blind.cpuOf(ThreadRole::Gc), std::nullopt);
  EXPECT_EQ(blind.cpuOf(ThreadRole::Vm), 400ms);
}

TEST(Meter, AllocationIsEdensGrowthAcrossCollections) {
  Meter meter;
  const auto rateAt = [&](Duration uptime, const PerfFile& counters) {
    return meter.read(observed(uptime, 0s, {}), {counters.bytes(), ""}).allocation_rate;
  };
  EXPECT_EQ(rateAt(1s, serialCounters(0, 0, 100)), std::nullopt);
  EXPECT_EQ(rateAt(3s, serialCounters(0, 0, 700)), 300);
  EXPECT_EQ(rateAt(4s, serialCounters(3, 0, 50)), 300 + 2 * 1000 + 50);
  EXPECT_EQ(rateAt(5s, serialCounters(4, 0, 0)
                           .text("sun.gc.lastCause", "System.gc()")
                           .number("sun.gc.tlab.alloc", 10)),
            8 * 10 - 50);
  EXPECT_EQ(rateAt(6s, serialCounters(5, 0, 0).text("sun.gc.lastCause", "G1 Humongous Allocation")),
            std::nullopt);
  EXPECT_EQ(rateAt(7s, serialCounters(5, 0, 0)), 0);
}

TEST(Figures, SizesAndUptimesAreShort) {
  EXPECT_EQ(formatSize(999), "999");
  EXPECT_EQ(formatSize(1023 << 10), "1.00M");
  EXPECT_EQ(formatSize(std::int64_t{25} << 29), "12.5G");
  EXPECT_EQ(formatSize(INT64_MAX), "8.00E");
  EXPECT_EQ(formatUptime(59'999ms), "59.9s");
  EXPECT_EQ(formatUptime(61min), "1h01m");
  EXPECT_EQ(formatUptime(49h), "2d01h");
}

TEST(TopScreen, FitsEverySizeAndShowsNamesAsText) {
  const Reading reading = Meter().read(
      observed(1s, 1s, {{1, 0s, "VM Thread", 1ms}, {2, 0s, "\x1b[2J\n", 500ms}}), kNoCounters);
  const JvmDescription jvm = {.pid = 7, .main_class = "a\x1b]0;" + std::string(300, 'b')};
  for (const std::size_t rows : {1, 2, 5, 12, 22, 24, 60}) {
    for (const std::size_t columns : {1, 2, 20, 40, 80, 300}) {
      const auto lines = topScreen(jvm, {}, reading, ThreadOrder::Recent, {rows, columns});
      EXPECT_EQ(lines.size(), rows);
      EXPECT_THAT(lines, Each(Field(&ScreenLine::text, AllOf(SizeIs(Le(columns)), Each(Ge(' '))))));
      if (rows >= 12 && columns >= 80) {
        EXPECT_THAT(lines, Contains(Field(&ScreenLine::text,
                                          EndsWith("50.0     0.50  application  \\x1b[2J\\x0a"))));
      }
    }
  }
}

class Counters : public InFolder {
 protected:
  Counters() {
    bytes_ = PerfFile()
                 .number("sun.os.hrt.frequency", 1000, PerfUnit::Hertz)
                 .ticks("sun.rt.safepointTime", 1500)
                 .number("sun.gc.metaspace.used", 4096, PerfUnit::Bytes)
                 .number("sun.gc.tlab.alloc", 8, PerfUnit::Bytes)
                 .text("sun.rt.javaCommand", "App \"a\\b\"\n\x1b")
                 .number("x.a.b", 1)
                 .number("x.a_b", 2)
                 .bytes();
    write("saved", bytes_);
  }

  std::string bytes_;
};

TEST_F(Counters, HaveTheirUnits) {
  EXPECT_EQ(shell("jloupe counters saved 'sun.rt.*' 'sun.gc.*' --keep-arguments").out,
            "sun.gc.metaspace.used  4096 bytes\n"
            "sun.gc.tlab.alloc      8 words\n"
            "sun.rt.javaCommand     \"App \"a\\b\"\\x0a\\x1b\"\n"
            "sun.rt.safepointTime   1500 ticks (1.50 s)\n");
  EXPECT_EQ(shell("gzip <saved | jloupe counters - '*Time' --json").out,
            "{\"counters\":{\"sun.rt.safepointTime\":1500},\n"
            "\"units\":{\"sun.rt.safepointTime\":\"ticks\"}}\n");
}

TEST_F(Counters, ForPrometheusHaveBaseUnitsEscapesAndDistinctNames) {
  EXPECT_EQ(shell("jloupe counters saved 'sun.rt.*' '*space.used' 'x.*' --prometheus "
                  "--keep-arguments | grep -v HELP")
                .out,
            R"(# TYPE hsperf_sun_gc_metaspace_used_bytes gauge
hsperf_sun_gc_metaspace_used_bytes 4096
# TYPE hsperf_sun_rt_java_command_info gauge
hsperf_sun_rt_java_command_info{value="App \"a\\b\"\\x0a\\x1b"} 1
# TYPE hsperf_sun_rt_safepoint_time_seconds_total counter
hsperf_sun_rt_safepoint_time_seconds_total 1.5
# TYPE hsperf_x_a_b gauge
hsperf_x_a_b 1
# TYPE hsperf_x_a_b__2 gauge
hsperf_x_a_b__2 2
)");
}

TEST_F(Counters, OfACutFileAreShownAsFarAsTheyGo) {
  write("cut", bytes_.substr(0, bytes_.size() - 3));
  const Outcome outcome = shell("jloupe counters cut");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("sun.rt.safepointTime"));
  EXPECT_THAT(outcome.err, HasSubstr("cut short after 6 counters"));
}

TEST_F(Counters, OfAFileThatShrinksWhileItIsReadNeverEndInASignal) {
  const Outcome outcome = shell(
      "cp saved copy; while [ ! -e done ]; do cat saved >copy; truncate -s 100 copy; done &\n"
      "for i in $(seq 40); do jloupe counters copy >/dev/null; echo $?; done; touch done; wait");
  EXPECT_THAT(outcome.out, MatchesRegex("([01]\n){40}"));
}

TEST_F(Counters, BadInputIsRefusedWithItsCause) {
  write("notes", "sun.rt.safepoints=3\n");
  write("empty", "");
  for (const auto& [command, status, message] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"counters notes", 1, "notes is no hsperfdata file"},
           {"counters empty", 1, "empty is empty"},
           {"counters ./missing", 1, "there is no file ./missing"},
           {"counters /dev/zero", 1, "is no hsperfdata file"},
           {"counters saved gc", 0, "No counter matches"},
           {"counters saved --json --prometheus", 2, "excludes"},
           {"stat 1 1000", 2, "Write 1000ms or 1000s"},
           {"stat 1 1ms", 2, "at least 10ms"},
           {"stat 1 1s 0", 2, "COUNT needs a number"}}) {
    const Outcome outcome = shell("jloupe " + command);
    EXPECT_EQ(outcome.status, status) << command;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace jloupe::tool
