// Real programs under all events, while the profiler starts and stops. `make test` runs two brief
// cases, and `make soak` every variant on every JDK.

#include <climits>
#include <cstdlib>
#include <iostream>
#include <random>
#include <thread>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/resources.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;
using namespace std::chrono_literals;

struct Variant {
  std::string name;
  Words flags;
  int first_jdk = 8;
  int last_jdk = INT_MAX;
};

// Epsilon is missing: it frees nothing, so these programs would fill its heap.
const std::vector<Variant> kVariants = {
    {"Serial", {"-XX:+UseSerialGC"}},
    {"Parallel", {"-XX:+UseParallelGC"}},
    {"Cms", {"-XX:+UseConcMarkSweepGC"}, 8, 11},
    {"G1", {"-XX:+UseG1GC"}},
    {"Z", {"-XX:+UseZGC"}, 11},
    {"GenerationalZ", {"-XX:+UseZGC", "-XX:+ZGenerational"}, 21, 21},
    {"Shenandoah", {"-XX:+UseShenandoahGC"}, 11},
    {"GenerationalShenandoah", {"-XX:+UseShenandoahGC", "-XX:ShenandoahGCMode=generational"}, 25},
    {"CompactHeaders", {"-XX:+UseCompactObjectHeaders"}, 25, 26},
    {"PlainHeaders", {"-XX:-UseCompactObjectHeaders", "-XX:-UseCompressedOops", "-Xshare:off"}, 27},
    {"WidePointersAndNoCds",
     {"-XX:-UseCompressedOops", "-XX:-UseCompressedClassPointers", "-Xshare:off"},
     8,
     26},
    // A JVM that may free code does so before its cache is full, and reuses the addresses.
    {"SmallCodeCache", {"-XX:ReservedCodeCacheSize=6m"}},
    {"FullCodeCache", {"-XX:ReservedCodeCacheSize=4m", "-XX:-UseCodeCacheFlushing"}},
    {"CheckedJni", {"-Xcheck:jni"}},
    {"BesideJfrAndJacoco",
     {"-XX:StartFlightRecording=settings=profile,filename=jdk.jfr",
      "-javaagent:" + peerJar("org.jacoco.agent-runtime") + "=includes=org.h2.*"}},
    {"BesideAsyncProfiler", {}},
    // On a newer JDK the walk must first prove itself, which a fault rightly keeps it from.
    {"FaultyReads", {}, 8, kNewestKnownJdk},
    {"OrdinaryUser", {}},
};

const Words kLibraries = {"h2", "lucene-core", "tomcat-embed-core", "tomcat-annotations-api"};

constexpr std::size_t kQuickRecordings = 3;  // The first ones.
const std::vector<Words> kRecordings = {
    {"-e", "cpu,wall,alloc,live,lock", "-i", "100us", "--wall", "1ms", "--lock", "0"},
    {"-e", "cpu,wall,alloc,lock,exceptions", "-i", "100us", "--wall", "1ms", "--alloc", "64k",
     "--nativemem", "16k", "--nativelock", "0", "--safepoints", "10us"},
    {"-i", "100us", "--counters"},
    {"-e", "cpu,calls", "-i", "100us", "--calls-in", "org.h2.mvstore.tx.*,Victim*,Churn"},
    {"-e", "cpu,wall,counts", "-i", "1ms", "--clock", "timer", "--calls-in",
     "org.apache.lucene.store.*,com.acme.*", "--count-allocations"},
};

std::vector<Setting> everyVariantOnEveryJdk() {
  std::vector<Setting> settings;
  for (const Jdk& jdk : installedJdks()) {
    for (const Variant& variant : kVariants) {
      if (jdk.version < variant.first_jdk || jdk.version > variant.last_jdk) continue;
      settings.push_back({.jdk = jdk,
                          .as_nobody = variant.name == "OrdinaryUser" && isRoot(),
                          .variant = variant.name});
    }
  }
  return settings;
}

struct Effort {
  std::size_t samples;  // Of CPU. The other events come on top.
  std::size_t cycles;
  std::chrono::milliseconds each;
  Words options{};
};

class Soaking : public JvmTest {
 protected:
  Soaking() {
    std::filesystem::create_directory(path("sources"));
    for (const std::string name : {"Cpu", "Commanded", "KnownEdges", "HeldLocks", "Waiters"}) {
      std::filesystem::copy(JLOUPE_SOURCE "/tests/jvm/programs/" + name + ".java", path("sources"));
    }
    for (const std::string& jar : kLibraries)
      std::filesystem::copy(peerJar(jar), path(jar + ".jar"));
    if (hasFaults()) {
      std::filesystem::copy(JLOUPE_BUILD "/tests/faulty/libfaulty_agent.so", agent(),
                            std::filesystem::copy_options::overwrite_existing);
    }
  }

  static bool hasFaults() { return GetParam().variant == "FaultyReads"; }

  // The same seed gives the Nth walk the same faults. Where that walk begins is still chance.
  static std::string faultSeed() {
    const char* given = std::getenv("JLOUPE_FAULT_SEED");
    const std::string seed = given != nullptr ? given : std::to_string(std::random_device()());
    std::cout << "For the same faults, set JLOUPE_FAULT_SEED=" << seed << std::endl;
    return "JLOUPE_FAULT_SEED=" + seed;
  }

  [[nodiscard]] Launch programs() const {
    std::string jars = "soak:hosts:classes";
    for (const std::string& jar : kLibraries) {
      jars += ":" + jar + ".jar";
    }
    Launch launch{.program = {"Soak"},
                  .flags = {"-cp", jars, "-Xmx400m", "-XX:+UnlockExperimentalVMOptions"}};
    const auto variant = std::ranges::find(kVariants, GetParam().variant, &Variant::name);
    if (variant != kVariants.end()) launch.flags = launch.flags + variant->flags;
    if (GetParam().variant == "BesideAsyncProfiler") {
      launch.flags.push_back(asyncProfiler("start,event=itimer,file=async.jfr"));
    }
    if (hasFaults()) launch.through = {"env", faultSeed()};
    return launch;
  }

  Outcome stop(Process& jvm) const {
    writeFile(path("stop"), "");
    Outcome outcome = jvm.wait().orThrow();
    EXPECT_THAT(linesStartingWith(outcome.out, "result of "), SizeIs(5));
    // JDK 8's own code has warnings as Tomcat starts.
    EXPECT_THAT(outcome.out.substr(outcome.out.find("ready")),
                Not(ContainsRegex("WARNING in native|WARNING: JNI|Warning: SIG")));
    return outcome;
  }

  // The first round of each program runs before the agent is loaded, and the others must equal it.
  void soak(const Effort& effort) const {
    Process jvm = start(java(programs()));
    const std::string pid = idWhenReady(jvm);
    std::size_t samples = 0;
    std::size_t broken = 0;
    std::size_t cycles = 0;
    for (; samples < effort.samples || cycles < effort.cycles; ++cycles) {
      // Rewriting classes takes seconds in which nothing is sampled, so most rounds leave it out.
      const std::size_t kinds = cycles < kRecordings.size() ? kRecordings.size() : kQuickRecordings;
      run(Words{tool(), "start", pid} + kRecordings[cycles % kinds] + effort.options).orThrow();
      std::this_thread::sleep_for(effort.each);
      run({tool(), "stop", pid}).orThrow();
      const ReportedQuality quality = qualityOf("profile.jfr");
      ASSERT_THAT(quality.warnings,
                  Each(Not(AnyOf("corrupt-file", "torn-file", "unfinished-recording"))));
      samples += quality.samples;
      broken += quality.broken;
    }
    std::cout << "Soaked: " << samples << " samples, " << broken << " broken, " << cycles
              << " attach cycles\n";
    if (hasFaults()) {
      EXPECT_GT(broken, samples / 50);
    } else {
      // Rewriting classes deoptimizes far more code than an ordinary program does.
      EXPECT_LE(broken, mostByChance(0.001 * static_cast<double>(samples)));
    }
    EXPECT_THAT(openFilesOf(pid), Each(Not(AnyOf(HasSubstr("perf_event"), HasSubstr("profile")))));
    EXPECT_EQ(resourcesOf(pid).timers, 0);
    expectTheVariantTookEffect(stop(jvm));
  }

  static void expectTheVariantTookEffect(const Outcome& jvm) {
    const std::string& variant = GetParam().variant;
    if (variant != "Z" || jdk().version > 11) {  // The first ZGC unloads no classes.
      EXPECT_GT(jvm.fact("unloaded"), 0);
    }
    if (variant == "FullCodeCache") {
      // JDK 8 stops compiling with 500 KB left, which is at 85%.
      EXPECT_GE(jvm.fact("code-cache-percent"), 84);
    }
    if (hasFaults()) {
      EXPECT_GT(jvm.fact("faulty-words"), 0);
      EXPECT_GT(jvm.fact("faulty-copies"), 0);
    }
  }
};

class SoakingBriefly : public Soaking {};
class SoakingEachJdk : public Soaking {};

TEST_P(SoakingBriefly, ChangesNoResult) {
  soak({.samples = 2000, .cycles = kRecordings.size(), .each = 500ms});
}

TEST_P(Soaking, ChangesNoResult) {
  if (!clockIsAvailable("perf-user")) GTEST_SKIP() << "only perf's clocks can sample every 100 us";
  if (GetParam().variant == "Shenandoah" &&
      run(java({.flags = programs().flags + Words{"-version"}})).status != 0) {
    GTEST_SKIP() << "this JDK was built without Shenandoah";
  }
  // Together they take 30 million samples in 1,000 cycles, with some to spare for those that skip.
  const std::size_t cases = everyVariantOnEveryJdk().size();
  Effort effort{.samples = 39'000'000 / cases, .cycles = 1030 / cases + 1, .each = 900ms};
  if (GetParam().variant == "CheckedJni") {  // Each read of the JVM's memory is a system call.
    effort.samples /= 5;
    effort.options = {"--no-code"};
  }
  // These get the clock `random`, which has a rate limit.
  if (GetParam().variant == "OrdinaryUser" || GetParam().variant == "BesideAsyncProfiler") {
    effort.samples /= 10;
  }
  soak(effort);
}

TEST_P(SoakingEachJdk, FromItsStartGivesTheResultsOfARunWithNoAgent) {
  const auto resultsOf = [&](const Outcome& jvm) { return linesStartingWith(jvm.out, "result"); };
  Launch launch = programs();
  launch.options =
      "event=cpu+wall+alloc+live+lock+counts+nativemem+nativelock+safepoints+exceptions,"
      "interval=200us,wall=1ms,callsin=org.h2.*,chunktime=1s";
  Process recorded = start(javaWithAgent(launch));
  recorded.awaitOutput("ready");
  const Words results = resultsOf(stop(recorded));
  EXPECT_THAT(resultsOf(run(java(launch)).orThrow()), UnorderedElementsAreArray(results));
  EXPECT_EQ(countWithJfr("profile.jfr"), qualityOf("profile.jfr").samples);
}

// A JVM under load grows by itself, so this one is at rest.
TEST_P(SoakingEachJdk, TwoHundredRecordingsOfAllEventsLeaveNothingBehind) {
  Launch launch = steadyService();
  launch.through = {"env", "MALLOC_ARENA_MAX=1"};
  Process jvm = start(java(launch));
  const std::string pid = idWhenReady(jvm);
  const auto cycle = [&](std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      run(Words{tool(), "start", pid} + kRecordings[i % kRecordings.size()]).orThrow();
      run({tool(), "stop", pid}).orThrow();
    }
  };
  cycle(200);  // The JVM takes about 170 of them to stop growing.
  const Resources before = resourcesOf(pid);
  // A leak shows in every stretch. The JVM and malloc grow in rare steps.
  std::array<long, 5> growth{};
  for (long& kilobytes : growth) {
    const long resident = kilobytesOf(pid, "RssAnon:");
    cycle(40);
    kilobytes = kilobytesOf(pid, "RssAnon:") - resident;
  }
  std::cout << "Grew by " << PrintToString(growth) << " kB\n";
  std::ranges::sort(growth);
  EXPECT_EQ(resourcesOf(pid), before);
  EXPECT_LT(growth[growth.size() / 2], 120);
  endSurvivor(jvm);
}

INSTANTIATE_TEST_SUITE_P(, SoakingBriefly,
                         Values(Setting{.jdk = usualJdk(), .variant = "G1"},
                                Setting{.jdk = usualJdk(), .variant = "FaultyReads"}),
                         nameOfSetting);
INSTANTIATE_TEST_SUITE_P(Soak, Soaking, ValuesIn(everyVariantOnEveryJdk()), nameOfSetting);
INSTANTIATE_TEST_SUITE_P(Soak, SoakingEachJdk, ValuesIn(allJdks()), nameOfSetting);

}  // namespace
}  // namespace jloupe
