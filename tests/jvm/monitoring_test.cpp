#include <pwd.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/resources.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using namespace testing;

json jsonFrom(Outcome outcome) {
  return json::parse(std::move(outcome).orThrow().out);
}

// Other JVMs may be running too.
json rowOfJvm(Outcome ps, const std::string& pid) {
  for (const json list = jsonFrom(std::move(ps)); const json& row : list.at("rows")) {
    if (row.at("pid") == std::stoi(pid)) return row;
  }
  throw std::runtime_error("ps does not list " + pid);
}

Words codesIn(const json& reading) {
  Words codes;
  for (const json& warning : reading.at("warnings")) codes.push_back(warning.at("code"));
  return codes;
}

std::int64_t sumOfKnownParts(const json& object) {
  std::int64_t sum = 0;
  for (const json& part : object) sum += part.is_null() ? 0 : part.get<std::int64_t>();
  return sum;
}

// While this lives, no figure of the JVM changes.
class FrozenJvm {
 public:
  explicit FrozenJvm(const Process& jvm) : jvm_(jvm) {
    jvm.signalGroup(SIGSTOP);
    awaitCondition("each thread stops", [&] {
      return std::ranges::all_of(
          fs::directory_iterator("/proc/" + std::to_string(jvm.id()) + "/task"),
          [](const auto& task) {
            std::string stat;  // Empty if it has just ended.
            std::getline(std::ifstream(task.path() / "stat"), stat);
            return stat.find(") T ") != std::string::npos;
          });
    });
  }
  ~FrozenJvm() { jvm_.signalGroup(SIGCONT); }
  FrozenJvm(const FrozenJvm&) = delete;
  FrozenJvm& operator=(const FrozenJvm&) = delete;

 private:
  const Process& jvm_;
};

Launch allocating(const Words& flags, const std::string& megabytes = "300") {
  return {.program = {"Allocator", "1000", megabytes},
          .flags = Words{"-Xmx128m", "-Xmn32m"} + flags};
}

fs::path counterFileOf(const std::string& pid) {
  return "/tmp/hsperfdata_" + std::string(getpwuid(geteuid())->pw_name) + "/" + pid;
}

TEST_P(AsEveryUser, CountersEqualThoseOfJstat) {
  Process jvm = start(java({.program = {"Service"}}));
  const std::string pid = idWhenReady(jvm);
  {
    const FrozenJvm frozen(jvm);
    Words ours;
    const json counters =
        jsonFrom(run({tool(), "counters", pid, "--json", "--keep-arguments"})).at("counters");
    for (const auto& [name, value] : counters.items()) {
      ours.push_back(name + "=" +
                     (value.is_string() ? '"' + value.get<std::string>() + '"' : value.dump()));
    }
    Words theirs = linesOf(
        run({jdk().tool("jstat"), "-J-Djstat.showUnsupported=true", "-snap", pid}).orThrow().out);
    std::ranges::sort(ours);
    std::ranges::sort(theirs);
    EXPECT_GT(ours.size(), 100U);
    EXPECT_EQ(ours, theirs);

    const json row = rowOfJvm(run({tool(), "ps", "--json"}), pid);
    EXPECT_EQ(row.at("version"), counters.at("java.property.java.version"));
    EXPECT_EQ(row.at("main_class"), "Service");
    EXPECT_EQ(row.at("user"), GetParam().as_nobody ? "nobody" : getpwuid(geteuid())->pw_name);
    EXPECT_GT(jsonFrom(run({tool(), "stat", pid, "--json"})).at("total"), 10 * kMillisecond);
  }
  EXPECT_EQ(endSurvivor(jvm).out, "ready\n");
}

TEST_P(OnOldestAndNewestJdk, StatTakesTheCpuOfGcWorkersFromTheKernelAndPausesFromTheJvm) {
  writeFile(path("go"), "");
  Process jvm =
      start(java(allocating({"-XX:+UseParallelGC", "-XX:ParallelGCThreads=4", "-verbose:gc"})));
  const std::string pid = idWhenReady(jvm);
  jvm.awaitOutput("resting");
  json reading;
  double workers = 0;
  double process = 0;
  {
    const FrozenJvm frozen(jvm);
    reading = jsonFrom(run({tool(), "stat", pid, "--json"}));
    process = coarseCpuOf("/proc/" + pid);
    for (const auto& task : fs::directory_iterator("/proc/" + pid + "/task")) {
      if (readFile(task.path() / "comm").find("GC Thread#") != std::string::npos)
        workers += coarseCpuOf(task);
    }
  }
  const std::string log = endSurvivor(jvm).out;
  EXPECT_EQ(reading.at("gc_pauses"), std::ranges::count_if(linesOf(log), [](const auto& line) {
              return line.find("->") != std::string::npos;
            }));
  EXPECT_GE(reading.at("safepoints"), reading.at("gc_pauses"));
  EXPECT_GT(reading.at("time_to_safepoint"), 0);
  EXPECT_GT(reading.at("safepoint_time"), reading.at("time_to_safepoint"));
  EXPECT_THAT(reading.at("heap_used").get<double>(), AllOf(Gt(8 << 20), Lt(128 << 20)));
  EXPECT_EQ(reading.at("total"), sumOfKnownParts(reading.at("roles")));
  EXPECT_NEAR(reading.at("total"), process + 10 * kMillisecond, 15 * kMillisecond);
  if (std::ranges::count(codesIn(reading), "unnamed-threads") > 0 && jdk().version == 8) return;
  EXPECT_GT(reading.at("roles").at("gc"), 0);
  EXPECT_EQ(reading.at("roles").at("gc"), sumOfKnownParts(reading.at("gc_parts")));
  EXPECT_NEAR(reading.at("roles").at("gc"), workers + 40 * kMillisecond, 45 * kMillisecond);
}

TEST_P(OnOneJdk, EachCollectorIsNamedAndOnlyWhatItPublishesIsShown) {
  writeFile(path("go"), "");
  for (const std::string name : {"Serial", "Parallel", "G1", "ZGC", "Shenandoah"}) {
    SCOPED_TRACE(name);
    const Words flags = {"-XX:+UnlockExperimentalVMOptions",
                         "-XX:+Use" + name + (name == "ZGC" ? "" : "GC")};
    if (run(java({.program = {"-version"}, .flags = flags})).status != 0) continue;
    Process jvm = start(java(allocating(flags, "200")));
    const std::string pid = idWhenReady(jvm);
    jvm.awaitOutput("resting");
    EXPECT_EQ(rowOfJvm(run({tool(), "ps", "--json"}), pid).at("collector"), name);
    const json reading = jsonFrom(run({tool(), "stat", pid, "--json"}));
    EXPECT_GT(reading.at("roles").at("gc"), 0);
    EXPECT_GT(reading.at("roles").at("jit"), 0);
    EXPECT_EQ(reading.at("gc_pauses").is_null(),
              name == "Shenandoah" || (name == "ZGC" && jdk().version == 11));
    EXPECT_NE(reading.at("gc_pauses"), 0);
    const bool says_so =
        run({tool(), "stat", pid}).err.find("split is incomplete") != std::string::npos;
    EXPECT_EQ(says_so, name == "Serial");
    endSurvivor(jvm);
  }
}

TEST_P(OnOneJdk, TheAllocationRateAddsUpToWhatWasAllocatedAndStatEndsWithTheJvm) {
  // The last collection stands for all that `stat` misses here, so none may come early.
  Process jvm = start(java(allocating({"-XX:+UseG1GC", "-XX:+IgnoreUnrecognizedVMOptions",
                                       "-XX:+UnlockDiagnosticVMOptions", "-XX:-G1UsePreventiveGC"},
                                      "600")));
  const std::string pid = idWhenReady(jvm);
  Process stat = start({"sh", "-c", R"(exec "$0" stat "$1" 50ms --json >readings)", tool(), pid});
  const auto count = [&] { return std::ranges::count(readFile(path("readings")), '\n'); };
  awaitCondition("the first reading", [&] { return fs::exists(path("readings")) && count() > 0; });
  stat.signalGroup(SIGSTOP);
  writeFile(path("go"), "");
  jvm.awaitOutput("resting");
  const auto before = count();
  stat.signalGroup(SIGCONT);
  awaitCondition("more readings", [&] { return count() > before + 1; });
  const double allocated = endSurvivor(jvm).fact("allocated");
  EXPECT_THAT(stat.wait().orThrow().err, EndsWith(pid + " has exited.\n"));

  double sum = 0;
  json last;
  for (const std::string& line : linesOf(readFile(path("readings")))) {
    const json reading = json::parse(line);
    EXPECT_EQ(reading.at("total"), sumOfKnownParts(reading.at("roles")));
    if (!reading.at("allocation_rate").is_null()) {
      const double time = reading.at("uptime").get<double>() - last.at("uptime").get<double>();
      sum += reading.at("allocation_rate").get<double>() * time / 1e9;
    }
    last = reading;
  }
  EXPECT_NEAR(sum / allocated, 1, 0.25);
}

TEST_P(AsOrdinaryUser, AThreadThatEndedUnseenIsUnattributedAndWatchingLeavesNoTrace) {
  Process jvm = start(java({.program = {"EndedThread"}, .flags = {"-XX:+UseG1GC", "-Xint"}}));
  const std::string pid = idWhenReady(jvm);
  awaitCondition("the thread is gone", [&] {
    return jsonFrom(run({tool(), "stat", pid, "--json"})).at("roles").at("unattributed") >=
           300 * kMillisecond;
  });
  const Words threads = namesIn("/proc/" + pid + "/task");

  const Words table = linesOf(run({tool(), "stat", pid, "10ms", "3"}).orThrow().out);
  EXPECT_THAT(table,
              Contains(ContainsRegex("uptime +total +app +gc +jit +vm +prof +unattr +used")));
  EXPECT_THAT(table, Contains(MatchesRegex(" *[0-9.m]+s( +[-0-9.KMG]+){17}")).Times(3));
  const Words csv = linesOf(run({tool(), "stat", pid, "10ms", "2", "--csv"}).orThrow().out);
  EXPECT_THAT(csv, ElementsAre(StartsWith("time,uptime,total,application,gc,"), _,
                               MatchesRegex("([0-9]*,){32}[0-9]*")));
  EXPECT_EQ(std::ranges::count(csv.at(0), ','), 32);
  EXPECT_THAT(run({tool(), "ps"}).out, ContainsRegex(pid + " .* G1 .* EndedThread\n"));

  EXPECT_THAT(namesIn("/proc/" + pid + "/task"), IsSubsetOf(threads));
  // The socket's file would prove nothing: a killed JVM with this id may have left it.
  EXPECT_THAT(readFile("/proc/net/unix"), Not(HasSubstr("/.java_pid" + pid + ".tmp")));
  EXPECT_EQ(endSurvivor(jvm).out, "ready\n");
}

TEST_P(OnOneJdk, WithoutThreadNamesNoRoleIsKnown) {
  Process jvm = start(java({.program = {"Service"}, .through = preloading("no_thread_names")}));
  const json reading = jsonFrom(run({tool(), "stat", idWhenReady(jvm), "--json"}));
  EXPECT_THAT(codesIn(reading), Contains("unnamed-threads"));
  EXPECT_EQ(reading.at("roles").at("gc"), nullptr);
  EXPECT_EQ(reading.at("roles").at("application"), nullptr);
  EXPECT_EQ(reading.at("roles").at("unattributed"), reading.at("total"));
  endSurvivor(jvm);
}

TEST_P(OnOneJdk, AJvmWithoutCountersIsListedAndAFileLeftUnderItsIdIsIgnored) {
  Process killed = start(java({.program = {"EndedThread"}}));
  const fs::path leftover = counterFileOf(idWhenReady(killed));
  const std::string stale = readFile(leftover);
  endSurvivor(killed);
  ASSERT_THAT(stale, HasSubstr("EndedThread"));

  for (const std::string flag : {"-XX:-UsePerfData", "-XX:+PerfDisableSharedMem"}) {
    Process jvm = start(java({.program = {"Service"},
                              .flags = {flag, "-XX:+IgnoreUnrecognizedVMOptions",
                                        "-XX:+AlwaysActAsServerClassMachine"}}));
    const std::string pid = idWhenReady(jvm);
    writeFile(counterFileOf(pid), stale);
    const json row = rowOfJvm(run({tool(), "ps", "--json"}), pid);
    const json reading = jsonFrom(run({tool(), "stat", pid, "--json"}));
    const Outcome counters = run({tool(), "counters", pid});
    fs::remove(counterFileOf(pid));

    EXPECT_EQ(row.at("main_class"), "Service");
    EXPECT_EQ(row.at("collector"), jdk().version == 8 ? "Parallel" : "G1");
    EXPECT_EQ(row.at("has_counters"), false);
    if (jdk().version > 8 && fs::exists(jdk().home / "release")) {
      EXPECT_THAT(row.at("version").get<std::string>(), StartsWith(std::to_string(jdk().version)));
    }
    EXPECT_GT(reading.at("roles").at("application"), 10 * kMillisecond);
    for (const char* field : {"heap_used", "allocation_rate", "gc_pauses", "safepoint_time"}) {
      EXPECT_EQ(reading.at(field), nullptr) << field;
    }
    EXPECT_EQ(counters.status, 1);
    EXPECT_THAT(counters.err, HasSubstr("unavailable: it runs with " + flag));
    run({tool(), "record", "-d", "20ms", pid}).orThrow();
    endSurvivor(jvm);
  }
}

TEST_P(OnOneJdk, ACounterFileThatIsReplacedOrCutShortIsNotBelieved) {
  Process jvm = start(java({.program = {"Service"}}));
  const std::string pid = idWhenReady(jvm);
  const fs::path file = counterFileOf(pid);
  const std::string content = readFile(file);
  Process stat = start({tool(), "stat", pid, "20ms", "--json"});
  stat.awaitOutput("heap_committed");
  {
    const FrozenJvm frozen(jvm);  // It would get SIGBUS itself.
    fs::resize_file(file, 0);
    stat.awaitOutput("is damaged");
    writeFile(file, content);
  }
  fs::remove(file);
  writeFile(file, content);
  const Outcome counters = run({tool(), "counters", pid});
  EXPECT_EQ(counters.status, 1);
  EXPECT_THAT(counters.err, HasSubstr("deleted or replaced"));
  jvm.signalGroup(SIGKILL);
  fs::remove(file);
  EXPECT_THAT(stat.wait().orThrow().err, HasSubstr("has exited"));
}

TEST_P(OnOneJdk, JvmsInContainersAreToldApartThoughTheirOwnIdsAreEqual) {
  if (!canMakeNamespaces()) GTEST_SKIP() << "this user may not make namespaces";
  Process first = start(java({.program = {"Service"}, .through = inContainer()}));
  Process second = start(java({.program = {"EndedThread"}, .through = inContainer()}));
  for (const auto& [pid, main] : {std::pair(childIdWhenReady(first), "Service"),
                                  std::pair(childIdWhenReady(second), "EndedThread")}) {
    const json row = rowOfJvm(run({tool(), "ps", "--json"}), pid);
    EXPECT_EQ(row.at("inner_pid"), 1);
    EXPECT_EQ(row.at("main_class"), main);
    EXPECT_EQ(
        jsonFrom(run({tool(), "counters", pid, "--json"})).at("counters").at("sun.rt.javaCommand"),
        main);
    const json reading = jsonFrom(run({tool(), "stat", pid, "--json"}));
    EXPECT_GT(reading.at("heap_committed"), 0);
    EXPECT_GT(reading.at("roles").at("application"), 0);
  }
}

TEST_P(AsOrdinaryUser, AnotherUsersJvmShowsItsCpuAndNoCounters) {
  if (!GetParam().as_nobody) GTEST_SKIP() << "only root can start a JVM as another user";
  const bool contained = canMakeNamespaces();
  Process jvm(java({.program = {"Service"},
                    .flags = {"-XX:+UseG1GC"},
                    .through = contained ? inContainer() : Words{}}),
              path(""));
  const std::string pid = contained ? childIdWhenReady(jvm) : idWhenReady(jvm);
  const json row = rowOfJvm(run({tool(), "ps", "--json"}), pid);
  EXPECT_EQ(row.at("user"), "root");
  EXPECT_EQ(row.at("main_class"), "Service");
  EXPECT_EQ(row.at("collector"), "G1");
  const json reading = jsonFrom(run({tool(), "stat", pid, "--json"}));
  EXPECT_GT(reading.at("roles").at("application"), 10 * kMillisecond);
  EXPECT_EQ(reading.at("heap_used"), nullptr);
  EXPECT_THAT(run({tool(), "counters", pid}).err, HasSubstr("sudo"));
  if (!contained) endSurvivor(jvm);
}

TEST_P(Once, StatShowsTheAgentsThreadAndRefusesWhatIsNoJvm) {
  Process jvm = start(javaWithAgent({.program = {"Service"}}));
  const std::string pid = idWhenReady(jvm);
  awaitCondition("the writer has run", [&] {
    return jsonFrom(run({tool(), "stat", pid, "--json"})).at("roles").at("profiler") > 0;
  });
  EXPECT_THAT(run({tool(), "top", pid}).err, HasSubstr("top needs a terminal"));
  endSurvivor(jvm);
  EXPECT_THAT(run({tool(), "stat", pid}).err, HasSubstr("cannot watch " + pid + ": it has ended"));
  EXPECT_THAT(run({tool(), "stat", std::to_string(getpid())}).err, HasSubstr("no HotSpot JVM"));
  EXPECT_THAT(run({tool(), "counters", "2147483647"}).err, HasSubstr("no such process"));
}

}  // namespace
}  // namespace jloupe
