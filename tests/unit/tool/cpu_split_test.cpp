#include "tool/analysis/tables/cpu_split.h"

#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

using enum CpuAccount;

constexpr Instant kUsageOrigin{1'700'000'000s};

// Each second: 600 ms on main, 100 ms and 7 ns on a worker, 50 ms on the VM thread in a pause of
// 60 ms, and 1 ms on no known thread.
void addMeasuredRecording(Profile& profile, std::uint64_t pid, Duration start, int seconds) {
  Recording recording{.recorder = Recorder::Jloupe, .jvm = Jvm{.pid = pid}};
  recording.start = kUsageOrigin + start;
  recording.end = recording.start + seconds * 1s;
  const auto thread = [&](const char* name, ThreadRole role) {
    return profile.threads.add({name, 1, role, profile.recordings.nextId()});
  };
  const std::vector<ThreadCpu> threads{
      {thread("main", ThreadRole::Application), Application, 600ms},
      {thread("GC Thread#0", ThreadRole::Gc), GcParallelWorkers, 100ms + 7ns},
      {thread("VM Thread", ThreadRole::Gc), GcVmThread, 50ms}};
  for (Instant time = recording.start; time < recording.end; time += 1s) {
    CpuReading reading{.start = time, .end = time + 1s, .threads = threads};
    for (const ThreadCpu& used : threads) reading.times[used.account] += used.time;
    reading.times[Unattributed] = 1ms;
    recording.usage.cpu.push_back(reading);
    const std::uint64_t heap = 1000 + (time - recording.start) / 1s;
    recording.usage.vm.push_back({time, time + 1s, heap, 4000, 2, 70ms, std::nullopt});
    recording.usage.pauses.push_back({time + 100ms, 60ms});
  }
  recording.usage.has_pauses = true;
  profile.recordings.add(std::move(recording));
}

UsageReport splitOf(const Profile& profile, const Filter& filter = {}, std::size_t periods = 20) {
  return splitCpu(Selection(profile, filter), periods);
}

TEST(CpuByRole, TotalsAreTheSumsOfPartsAndOfPeriods) {
  Profile profile;
  addMeasuredRecording(profile, 1, 0s, 100);
  addMeasuredRecording(profile, 2, 333ms, 50);
  const UsageReport report = splitOf(profile);
  const UsagePeriod& whole = report.whole;
  EXPECT_FALSE(report.is_estimate);
  EXPECT_EQ(report.recorded, 150s);
  EXPECT_EQ(whole.cpu.of(ThreadRole::Gc), 150 * (150ms + 7ns));
  EXPECT_EQ(whole.cpu.of(ThreadRole::Jit), 0ns);
  EXPECT_EQ(whole.cpu.total(), 150 * (751ms + 7ns));
  EXPECT_EQ(whole.pauses->count, 150);
  EXPECT_EQ(whole.safepoints, 300);
  EXPECT_EQ(whole.heap_used, 1099);
  EXPECT_EQ(whole.compilation_time, std::nullopt);

  ASSERT_EQ(report.course.size(), 20);
  EXPECT_EQ(report.course[1].start, 5s);
  EXPECT_EQ(report.course[1].cpu.of(Application), 6s);
  EXPECT_EQ(report.course[19].cpu.of(Application), 3s);
}

TEST(CpuByRole, TimeFiltersTakeTheirShareOfAReading) {
  Profile profile;
  addMeasuredRecording(profile, 1, 0s, 10);
  const Filter filter{.from = 1500ms, .to = 4s};
  const UsageReport report = splitOf(profile, filter);
  EXPECT_EQ(report.whole.cpu.of(Application), 1500ms);
  EXPECT_EQ(report.threads.front().time, 1500ms);
  EXPECT_EQ(report.whole.pauses->time, 120ms);
  EXPECT_EQ(gcPauses(Selection(profile, filter)).size(), 2);
  EXPECT_EQ(splitOf(profile, {.from = 11s}).whole.cpu.total(), 0ns);
}

TEST(CpuByRole, FiltersOnRolesThreadsAndProcessesLeaveOutTheRest) {
  Profile profile;
  addMeasuredRecording(profile, 1, 0s, 1);
  addMeasuredRecording(profile, 2, 0s, 2);
  EXPECT_EQ(splitOf(profile, {.roles = {ThreadRole::Gc}}).whole.cpu.total(), 3 * (150ms + 7ns));
  EXPECT_EQ(splitOf(profile, {.threads = {"VM*"}}).whole.cpu.total(), 150ms);
  EXPECT_EQ(splitOf(profile, {.processes = {"1"}}).whole.cpu.total(), 751ms + 7ns);
  EXPECT_EQ(splitOf(profile, {.processes = {"3"}}).whole.cpu.total(), std::nullopt);
}

TEST(CpuByRole, TimeBetweenRecordingsIsNotShownAsIdle) {
  Profile profile;
  addMeasuredRecording(profile, 1, 0s, 2);
  addMeasuredRecording(profile, 1, 8s, 2);
  const UsageReport report = splitOf(profile);
  ASSERT_EQ(report.course.size(), 4);
  EXPECT_EQ(report.course[2].start, 8s);
}

class CpuView : public InFolder {
 protected:
  static std::string sampledBy(Writer writer, std::initializer_list<const char*> vm_threads) {
    Chunk chunk({.writer = writer});
    const std::uint64_t stack = chunk.stack(calls("App.main"));
    chunk.executionSample(0, chunk.thread("GC Thread#0"), stack);
    for (const char* name : vm_threads) chunk.executionSample(0, chunk.thread(name, false), stack);
    return chunk.finish();
  }
};

TEST_F(CpuView, SamplesGiveAnEstimateOfWhatTheirRecorderSees) {
  const UsageReport report =
      splitOf(load(sampledBy(Writer::AsyncProfiler, {"G1 Conc#0", "C2 CompilerThre"})));
  EXPECT_TRUE(report.is_estimate);
  for (const CpuAccount account : {Application, GcConcurrentMark, Jit}) {
    EXPECT_EQ(report.whole.cpu.of(account), 10ms);
  }
  for (const CpuAccount account : {GcVmThread, Profiler, Unattributed}) {
    EXPECT_EQ(report.whole.cpu.of(account), std::nullopt);
  }
  EXPECT_EQ(report.whole.cpu.total(), 30ms);
}

TEST_F(CpuView, ACollectorThatMayHideInTheVmThreadIsNotShownAsFree) {
  const Profile profile = load(sampledBy(Writer::AsyncProfiler, {"VM Thread"}));
  EXPECT_EQ(splitOf(profile).whole.cpu.of(ThreadRole::Gc), std::nullopt);
}

TEST_F(CpuView, WhatTheJdksRecorderCannotKnowIsUnavailable) {
  write("profile.jfr", sampledBy(Writer::Jdk, {}));
  EXPECT_THAT(shell("jloupe report --view cpu").out,
              AllOf(HasSubstr("estimated from samples"), HasSubstr("0.020  application\n"),
                    HasSubstr("unavailable  gc\n"), HasSubstr("GC pauses    unavailable\n"),
                    Not(HasSubstr("0.000"))));
  EXPECT_THAT(
      shell("jloupe report --view cpu --json | tr -d ' \\n'").out,
      HasSubstr(R"("total":20000000,"roles":{"application":20000000,"gc":null,"jit":null,)"));
  EXPECT_THAT(shell("jloupe report").out, HasSubstr("gc, jit and vm is unavailable"));
}

}  // namespace
}  // namespace jloupe::tool
