#include <unistd.h>

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/resources.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Le;
using testing::Not;

using TimesByName = std::map<std::string, double>;

const Words kAllocatingFlags = {"-XX:+UnlockExperimentalVMOptions", "-Xmx192m",
                                "-XX:ParallelGCThreads=4", "-XX:+UseStringDeduplication"};

double sumOfMembers(const json& object) {
  double sum = 0;
  for (const json& member : object) sum += member.get<double>();
  return sum;
}

double timeOfThreads(const json& cpu, const json& wanted) {
  double sum = 0;
  for (const json& row : cpu.at("threads")) {
    json merged = row;
    merged.update(wanted);
    if (merged == row) sum += row.at("total").get<double>();
  }
  return sum;
}

void expectSums(const json& cpu) {
  const json& roles = cpu.at("roles");
  EXPECT_EQ(cpu.at("estimated"), false);
  EXPECT_EQ(cpu.at("total"), sumOfMembers(roles));
  EXPECT_EQ(roles.at("gc"), sumOfMembers(cpu.at("gc_parts")));
}

void expectConsistentSplit(const json& cpu) {
  expectSums(cpu);
  const json& roles = cpu.at("roles");
  EXPECT_LT(roles.at("unattributed"), 0.01 * cpu.at("total").get<double>()) << roles;
}

// From the end of a thread dump, where the threads have no Java id.
std::vector<int> gcThreadsInDump(const std::string& dump) {
  std::vector<int> ids;
  for (const std::string& line : linesStartingWith(dump, "\"")) {
    if (line.find("\" os_prio=") == std::string::npos || line.starts_with("\"VM ")) continue;
    ids.push_back(std::stoi(line.substr(line.find(" nid=") + 5), nullptr, 0));
  }
  return ids;
}

// The lines `PREFIXname=value`.
TimesByName countersIn(const std::string& text, const std::string& prefix) {
  TimesByName counters;
  for (const std::string& line : linesStartingWith(text, prefix)) {
    const std::size_t equals = line.find('=');
    counters[line.substr(prefix.size(), equals - prefix.size())] =
        std::stod(line.substr(equals + 1));
  }
  return counters;
}

class AccountingTest : public JvmTest {
 protected:
  [[nodiscard]] json cpuOf(const std::string& file = "profile.jfr") const {
    return json::parse(report("cpu", file));
  }

  [[nodiscard]] json recordCpu(const Launch& launch) const {
    (void)run(javaWithAgent(launch)).orThrow();
    return cpuOf();
  }

  void allocate(Process& jvm) const {
    writeFile(path("go"), "");
    jvm.awaitOutput("idle");
  }

  Outcome end(Process& jvm) const {
    writeFile(path("stop"), "");
    Outcome outcome = jvm.wait().orThrow();
    for (const char* name : {"go", "stop"}) std::filesystem::remove(path(name));
    return outcome;
  }

  // The JVM prints its list of threads.
  static void dumpThreads(Process& jvm) {
    kill(jvm.id(), SIGQUIT);
    jvm.awaitOutput("JNI global ref");
  }

  [[nodiscard]] std::string jstat(const std::string& pid) const {
    return run({jdk().tool("jstat"), "-J-XX:TieredStopAtLevel=1", "-J-Djstat.showUnsupported=true",
                "-snap", pid})
        .orThrow()
        .out;
  }

  // The refresh that ends the wait may have begun before it. The one after that has not.
  [[nodiscard]] std::string jstatWhenFresh(const std::string& pid) const {
    std::string text = jstat(pid);
    for (int refreshes = 0; refreshes < 2; ++refreshes) {
      const TimesByName before = countersIn(text, "jloupe.cpu_time.");
      awaitCondition("the counters are refreshed", [&] {
        text = jstat(pid);
        return countersIn(text, "jloupe.cpu_time.").at("profiler") > before.at("profiler");
      });
    }
    return text;
  }

  void expectAllAccountedFor(const std::string& collector) const {
    SCOPED_TRACE(collector);
    Process jvm = start(
        javaWithAgent({.program = {"Allocating"},
                       .flags = kAllocatingFlags + Words{"-XX:+Use" + collector + "GC",
                                                         "-XX:+ExplicitGCInvokesConcurrent"}}));
    allocate(jvm);
    dumpThreads(jvm);
    const Outcome outcome = end(jvm);
    const json cpu = cpuOf();
    expectConsistentSplit(cpu);

    const std::vector<int> listed = gcThreadsInDump(outcome.out);
    EXPECT_TRUE(collector == "Serial" || !listed.empty()) << outcome.out;
    for (const int id : listed) {
      const auto time = timeOfThreads(cpu, {{"tid", id}});
      EXPECT_EQ(timeOfThreads(cpu, {{"tid", id}, {"role", "gc"}}), time) << id;
      // On a newer JDK, an idle thread has used all of its time before the recording begins.
      EXPECT_TRUE(time > 0 || jdk().version > kNewestKnownJdk) << id;
    }
    EXPECT_NEAR(timeOfThreads(cpu, {{"thread", "GC Thread#0"}, {"role", "application"}}),
                outcome.fact("allocating"), 30 * kMillisecond);
    EXPECT_GT(cpu.at("gc_parts").at(collector == "Serial" ? "vm_thread" : "parallel_workers"),
              5 * kMillisecond);
    if (collector == "G1" || collector == "ConcMarkSweep") {
      EXPECT_GT(cpu.at("gc_parts").at("concurrent_mark"), kMillisecond);
    }
    for (const char* role : {"jit", "vm", "profiler"})
      EXPECT_GT(cpu.at("roles").at(role), 0) << role;
    EXPECT_GT(cpu.at("gc_pauses").at("count"), 1);
    EXPECT_GT(cpu.at("safepoints"), 0);
    EXPECT_GT(cpu.at("compilation_time"), 0);
    EXPECT_THAT(cpu.at("heap_used").get<double>(), AllOf(Ge(15e6), Le(192 << 20)));
  }
};

class AccountingOnEveryJdk : public AccountingTest {};
class AccountingOnUsualJdk : public AccountingTest {};
class AccountingOnOldestJdk : public AccountingTest {};
// As an ordinary user. `make soak` adds the older JDKs.
class AccountingOnOneJdk : public AccountingTest {};

TEST_P(AccountingOnEveryJdk, UnderG1EveryCpuSecondHasItsRole) {
  expectAllAccountedFor("G1");
}

TEST_P(AccountingOnOneJdk, UnderEveryOtherCollectorEveryCpuSecondHasItsRole) {
  int tried = 0;
  for (const std::string collector : {"Serial", "Parallel", "ConcMarkSweep", "Z", "Shenandoah"}) {
    const Words flags = kAllocatingFlags + Words{"-XX:+Use" + collector + "GC", "-version"};
    if (run(Words{jdk().tool("java")} + flags).status != 0) continue;
    expectAllAccountedFor(collector);
    ++tried;
  }
  EXPECT_GE(tried, 3);
}

TEST_P(AccountingOnEveryJdk, PausesAndHeapAreThoseOfTheProgram) {
  const json cpu =
      recordCpu({.program = {"FivePauses"}, .flags = {"-XX:+UseSerialGC", "-Xmx1g", "-Xmn200m"}});
  EXPECT_EQ(cpu.at("gc_pauses").at("count"), 5);
  EXPECT_EQ(cpu.at("pauses").size(), 5);
  // The JVM counts a safepoint only after its threads run again, so the last may be missing.
  const json& pauses = cpu.at("gc_pauses");
  EXPECT_GE(cpu.at("safepoint_time"),
            pauses.at("time").get<double>() - pauses.at("longest").get<double>());
  // One thread cannot use more than the time that passes.
  EXPECT_THAT(cpu.at("roles").at("gc").get<double>(),
              AllOf(Ge(kMillisecond), Le(cpu.at("gc_pauses").at("time").get<double>() * 1.01)));
  EXPECT_THAT(cpu.at("heap_used").get<double>(), AllOf(Ge(32 << 20), Le(100 << 20)));
}

TEST_P(AccountingOnEveryJdk, CountersNeedNoRecordingAndTheJdksToolsShowThem) {
  Process jvm = start(java({.program = {"Allocating"},
                            .flags = {"-agentpath:" + agent() + "=counters", "-XX:+UseSerialGC",
                                      "-Xmx192m", "-Xcheck:jni"}}));
  const std::string pid = idWhenReady(jvm);
  allocate(jvm);
  const TimesByName counters = countersIn(jstatWhenFresh(pid), "jloupe.cpu_time.");
  const TimesByName later =
      countersIn(run({jdk().tool("jcmd"), pid, "PerfCounter.print"}).out, "jloupe.cpu_time.");
  const Outcome outcome = end(jvm);

  Words names;
  for (const auto& [name, time] : counters) {
    names.push_back(name);
    EXPECT_GE(later.at(name), time) << name;
  }
  EXPECT_THAT(names, ElementsAre("application", "gc_concurrent_mark", "gc_concurrent_refinement",
                                 "gc_parallel_workers", "gc_service", "gc_string_deduplication",
                                 "gc_vm_thread", "jit", "profiler", "unattributed", "vm"));
  // That thread has ended, and its name is a worker's.
  EXPECT_GT(counters.at("application"), outcome.fact("allocating"));
  EXPECT_EQ(counters.at("gc_parallel_workers"), 0);
  EXPECT_GT(counters.at("gc_vm_thread"), 5 * kMillisecond);
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, Not(HasSubstr("WARNING")));
  EXPECT_FALSE(std::filesystem::exists(path("profile.jfr")));
}

TEST_P(AccountingOnOneJdk, CountersThatAreLoadedLateEqualTheKernelsTimes) {
  Process jvm = start(
      java({.program = {"Allocating"}, .flags = kAllocatingFlags + Words{"-XX:+UseParallelGC"}}));
  const std::string pid = idWhenReady(jvm);
  allocate(jvm);
  for (int twice = 0; twice < 2; ++twice) {
    (void)run(java({.program = {"LoadAgent", pid, agent(), "counters"},
                    .flags = {"-cp", "classes:" + (jdk().home / "lib/tools.jar").string()}}))
        .orThrow();
  }
  const TimesByName counters = countersIn(jstatWhenFresh(pid), "jloupe.cpu_time.");
  int workers = 0;
  double scheduled = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + pid + "/task")) {
    if (readFile(task.path() / "comm").find("GC Thread#") == std::string::npos) continue;
    ++workers;
    scheduled += coarseCpuOf(task);
  }
  const Outcome outcome = end(jvm);

  EXPECT_THAT(counters.at("gc_parallel_workers"),
              AllOf(Ge(scheduled), Le(scheduled + workers * 20 * kMillisecond)));
  EXPECT_GT(scheduled, 0);
  // Nobody was there to see that thread end.
  EXPECT_NEAR(counters.at("unattributed"), outcome.fact("allocating"), 100 * kMillisecond);
  EXPECT_THAT(outcome.messages(), IsEmpty());
}

TEST_P(AccountingOnUsualJdk, JustAfterACollectionThePartsEqualTheJvmsOwnCounters) {
  if (jdk().version < 25) GTEST_SKIP() << "JDK 25 is not installed";
  const auto expectClose = [](double ours, double jvms, const std::string& what) {
    EXPECT_NEAR(ours, jvms, std::max(0.03 * jvms, 20 * kMillisecond)) << what;
  };
  const std::map<std::string, std::string> parts = {{"gc_parallel_workers", "parallel_workers"},
                                                    {"gc_conc_mark", "concurrent_mark"},
                                                    {"gc_conc_refine", "concurrent_refinement"},
                                                    {"gc_service", "service"},
                                                    {"conc_dedup", "string_deduplication"}};
  for (const std::string collector : {"-XX:+UseG1GC", "-XX:+UseParallelGC"}) {
    SCOPED_TRACE(collector);
    Process jvm = start(javaWithAgent({.program = {"Allocating"},
                                       .options = "counters",
                                       .flags = kAllocatingFlags + Words{collector}}));
    const std::string pid = idWhenReady(jvm);
    allocate(jvm);
    const std::string text = jstatWhenFresh(pid);
    end(jvm);
    const json cpu = cpuOf();
    const TimesByName ours = countersIn(text, "jloupe.cpu_time.");
    TimesByName jvms = countersIn(text, "sun.threads.cpu_time.");
    EXPECT_GT(jvms["gc_parallel_workers"], 20 * kMillisecond);
    for (const auto& [counter, part] : parts) {
      expectClose(ours.at("gc_" + part), jvms[counter], part);
      expectClose(cpu.at("gc_parts").at(part), jvms[counter], "recorded " + part);
    }
    expectClose(timeOfThreads(cpu, {{"thread", "VM Thread"}}), jvms["vm"], "the VM thread");
  }
}

TEST_P(AccountingOnUsualJdk, WithoutTheJvmsCountersARecordingStillHasTimesAndPauses) {
  const Outcome outcome =
      run(javaWithAgent({.program = {"FivePauses"},
                         .options = "counters",
                         .flags = {"-XX:-UsePerfData", "-XX:+UseSerialGC", "-Xmx1g", "-Xmn200m"}}))
          .orThrow();
  EXPECT_THAT(outcome.messages(), ElementsAre(HasSubstr("-XX:-UsePerfData")));
  const json cpu = cpuOf();
  expectSums(cpu);
  EXPECT_EQ(cpu.at("gc_pauses").at("count"), 5);
  for (const char* name : {"heap_used", "safepoints", "safepoint_time", "compilation_time"}) {
    EXPECT_EQ(cpu.at(name), nullptr) << name;
  }
}

TEST_P(AccountingOnOneJdk, CountersThatNobodyCanSeeSayWhy) {
  const std::map<std::string, std::string> causes = {
      {"-XX:-UsePerfData", "-XX:-UsePerfData"},
      {"-XX:+PerfDisableSharedMem", "no hsperfdata file"},
      {"-XX:PerfDataMemorySize=4k", "no room"}};
  for (const auto& [flag, cause] : causes) {
    const Outcome outcome =
        run(java({.program = {"Hello"}, .flags = {flag, "-agentpath:" + agent() + "=counters"}}))
            .orThrow();
    EXPECT_THAT(outcome.messages(), ElementsAre(HasSubstr(cause)));
  }
  EXPECT_GT(recordCpu({.program = {"FivePauses"}, .flags = {"-XX:+PerfDisableSharedMem"}})
                .at("heap_used"),
            0);
}

TEST_P(AccountingOnOneJdk, AThreadThatIsOlderThanTheRecordingCountsFromThereToItsEnd) {
  Process jvm = start(java({.program = {"EndsOnRequest"}}));
  (void)run({tool(), "start", "-o", "profile.jfr", idWhenReady(jvm)}).orThrow();
  writeFile(path("go"), "");
  const double worked = jvm.wait().orThrow().fact("worked");
  EXPECT_THAT(timeOfThreads(cpuOf(), {{"thread", "older"}, {"role", "application"}}),
              AllOf(Ge(worked), Le(worked + 150 * kMillisecond)));
}

TEST_P(AccountingOnUsualJdk, ARenamedThreadsTimeIsSplitAtTheNewName) {
  const json cpu = recordCpu({.program = {"Renamed"}});
  EXPECT_THAT(timeOfThreads(cpu, {{"thread", "first name"}}),
              AllOf(Ge(200 * kMillisecond), Le(400 * kMillisecond)));
}

TEST_P(AccountingOnUsualJdk, AThreadStormIsCountedWithoutNamingEveryThread) {
  const json cpu = recordCpu({.program = {"BriefThreads"}});
  expectSums(cpu);
  EXPECT_GE(cpu.at("roles").at("application"), 2000 * 0.1 * kMillisecond);
  const double readings = cpu.at("duration").get<double>() / 1e9 + 2;
  EXPECT_LT(cpu.at("threads").size(), 30 + readings * (100 + 16));
}

TEST_P(AccountingOnUsualJdk, SerialsSamplesHaveTheRoleGc) {
  const Samples samples =
      record({.program = {"Garbage"}, .options = "interval=1ms", .flags = {"-XX:+UseSerialGC"}})
          .samples.on("VM Thread");
  const Samples collecting = samples.where([](const auto& sample) { return sample.role == "gc"; });
  EXPECT_GT(collecting.weight(), 0.75 * samples.weight());
}

TEST_P(AccountingOnUsualJdk, TheJdksRecorderGivesTheSamePausesAndNoTimeOfTheJvm) {
  const json ours = recordCpu({.program = {"FivePauses"},
                               .flags = {"-XX:+UseSerialGC", "-Xmx1g", "-Xmn400m",
                                         "-XX:StartFlightRecording=filename=jdk.jfr"}});
  const json theirs = cpuOf("jdk.jfr");
  EXPECT_GE(theirs.at("gc_pauses").at("count"), 5);
  EXPECT_LE(theirs.at("gc_pauses").at("count"), ours.at("gc_pauses").at("count"));
  EXPECT_LE(theirs.at("gc_pauses").at("time"),
            1.05 * ours.at("gc_pauses").at("time").get<double>());
  EXPECT_GE(theirs.at("heap_used"), 32 << 20);
  EXPECT_GE(theirs.at("heap_committed"), theirs.at("heap_used"));
  for (const char* role : {"gc", "jit", "vm", "profiler", "unattributed"}) {
    EXPECT_EQ(theirs.at("roles").at(role), nullptr) << role;
  }
}

TEST_P(AccountingOnOldestJdk, ThreadsWithNoKernelNameHaveTheirPartsAlsoAfterALateAttach) {
  if (jdk().version != 8) GTEST_SKIP() << "JDK 8 is not installed";
  const Launch launch{.program = {"Allocating"},
                      .flags = kAllocatingFlags + Words{"-XX:+UseG1GC"},
                      .through = preloading("no_thread_names")};
  Process early = start(javaWithAgent(launch));
  allocate(early);
  end(early);
  const json cpu = cpuOf();
  expectConsistentSplit(cpu);
  for (const char* part : {"parallel_workers", "concurrent_refinement", "vm_thread"}) {
    EXPECT_GT(cpu.at("gc_parts").at(part), 0) << part;
  }
  EXPECT_GT(cpu.at("roles").at("jit"), 0);

  Process late = start(java(launch));
  (void)run({tool(), "start", "-i", "1ms", "-o", "late.jfr", idWhenReady(late)}).orThrow();
  allocate(late);
  end(late);
  const json attached = cpuOf("late.jfr");
  EXPECT_GT(attached.at("gc_parts").at("parallel_workers"), 20 * kMillisecond);
  EXPECT_LT(timeOfThreads(attached, {{"thread", "java"}, {"role", "application"}}), kMillisecond);
}

using testing::ValuesIn;
JLOUPE_RUN_ON(AccountingOnEveryJdk, oldestAndNewestJdk(), allJdks());
JLOUPE_RUN_ON(AccountingOnOneJdk, asOrdinaryUser(onUsualJdk()), asOrdinaryUser(allJdks()));
INSTANTIATE_TEST_SUITE_P(, AccountingOnUsualJdk, ValuesIn(onUsualJdk()), nameOfSetting);
INSTANTIATE_TEST_SUITE_P(, AccountingOnOldestJdk, ValuesIn(oldestJdk()), nameOfSetting);

}  // namespace
}  // namespace jloupe
