// Runs async-profiler's option strings under both libraries, and compares what they write.

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <regex>

#include "jvm/harness/jvm_test.h"

namespace jloupe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct OptionString {
  std::string name;
  std::string options;  // After `start`. The last is the file.
  Words events;         // All that the output must have.
};

// Each word of async-profiler's manual that jloupe does not refuse, with the manual's value.
const std::vector<OptionString>& optionStrings() {
  static const std::vector<OptionString> strings{
      {"NoEvent", "file=x.collapsed", {"cpu"}},
      {"CpuWord", "cpu,file=x.folded", {"cpu"}},
      {"Page", "event=cpu,timeout=300,file=x.html", {"cpu"}},
      {"Itimer", "event=itimer,file=x.collapsed", {"cpu"}},
      {"Ctimer", "event=ctimer,alluser,file=x.collapsed", {"cpu"}},
      {"IntervalInMs", "event=cpu,interval=20ms,file=x.collapsed", {"cpu"}},
      {"IntervalInM", "event=cpu,interval=10m,file=x.collapsed", {"cpu"}},
      {"IntervalInNs", "event=cpu,interval=10000000,total,file=x.collapsed", {"cpu"}},
      {"AllUser", "event=cpu,alluser,samples,file=x.collapsed", {"cpu"}},
      {"Wall", "event=wall,threads,interval=50ms,file=x.html", {"wall"}},
      {"WallInterval", "event=wall,interval=10m,nobatch,file=x.collapsed", {"wall"}},
      {"WallZero", "wall=0,file=x.collapsed", {"wall"}},
      {"WallValue", "wall=10m,file=x.collapsed", {"wall"}},
      {"WallBesideCpu", "event=cpu,interval=1ms,wall,file=x.jfr", {"cpu", "wall"}},
      {"WallOfNoId", "event=cpu,wall,filter=4194305-4194400,file=x.jfr", {"cpu"}},
      {"FilterOfCpu", "event=cpu,filter=1-100,file=x.collapsed", {"cpu"}},
      {"Alloc", "event=alloc,file=x.collapsed", {"alloc"}},
      {"AllocZero", "alloc=0,total,file=x.collapsed", {"alloc"}},
      {"AllocValue", "alloc=500k,simple,file=x.collapsed", {"alloc"}},
      {"Tlab", "event=alloc,tlab,total,file=x.collapsed", {"alloc"}},
      {"Leak", "event=alloc,live,total,file=x.collapsed", {"live"}},
      {"LeakInJfr", "event=alloc,live,file=x.jfr", {"alloc", "live"}},
      {"Lock", "event=lock,threads,interval=5ms,file=x.collapsed", {"lock"}},
      {"LockValue", "lock=10m,file=x.collapsed", {"lock"}},
      {"LockZero", "lock=0,file=x.txt", {"lock"}},
      {"TwoEvents", "event=cpu,event=alloc,file=x.jfr", {"cpu", "alloc"}},
      {"ThreeEvents", "event=cpu,alloc=2m,lock=10ms,file=x.jfr", {"cpu", "alloc", "lock"}},
      {"ListOfEvents", "event=cpu,alloc,lock,file=x.jfr", {"cpu", "alloc", "lock"}},
      {"Depth", "jstackdepth=30,file=x.collapsed", {"cpu"}},
      {"TwoDepths", "jstackdepth=100/20,file=x.collapsed", {"cpu"}},
      {"Include",
       "include=DropIn.*,include=Primes.*,exclude=*Unsafe.park*,file=x.collapsed",
       {"cpu"}},
      {"ExcludeSimple", "simple,exclude=Deflater.*,file=x.collapsed", {}},
      {"ExcludePackage", "exclude=java.util.zip.*,file=x.collapsed", {}},
      {"Log", "log=x.log,loglevel=debug,quiet,file=x.collapsed", {"cpu"}},
      {"Features", "features=stats+vtable+comptask,file=x.collapsed", {"cpu"}},
      {"Sched", "sched,file=x.jfr", {"cpu"}},
      {"Tuning", "mcache,memlimit=128m,nofree,nostop,target-cpu=-1,file=x.collapsed", {"cpu"}},
      {"RateLimit", "ratelimit=cpu:1000,file=x.jfr", {"cpu"}},
      {"FramePointers", "cstack=fp,file=x.collapsed", {"cpu"}},
      {"Dwarf", "cstack=dwarf,file=x.collapsed", {"cpu"}},
      {"VmStructs", "cstack=vm,file=x.collapsed", {"cpu"}},
      {"NoNativeFrames", "cstack=no,file=x.collapsed", {"cpu"}},
      {"Signals", "event=cpu,wall,signal=27/26,file=x.jfr", {"cpu", "wall"}},
      {"Tsc", "clock=tsc,file=x.jfr", {"cpu"}},
      {"Monotonic", "clock=monotonic,file=x.jfr", {"cpu"}},
      {"Loop", "loop=1h,file=x-%t.jfr", {"cpu"}},
      {"LoopByTheClock", "loop=03:00:00,file=x-%p-%n{3}.jfr", {"cpu"}},
      {"NoLimits", "timeout=0,loop=0,chunksize=0,chunktime=0,file=x.jfr", {"cpu"}},
      {"Chunks", "chunksize=100m,chunktime=1h,file=x.jfr", {"cpu"}},
      {"JfrOptions", "jfropts=mem,file=x.jfr", {"cpu"}},
      {"PageOptions",
       "title=Sample CPU profile,minwidth=0.5,reverse,inverted,file=x.html",
       {"cpu"}},
      {"Tree", "tree,reverse,file=x.html", {"cpu"}},
      {"Threads", "threads,file=x.collapsed", {"cpu"}},
      {"Simple", "simple,file=x.collapsed", {"cpu"}},
      {"Signatures", "sig,file=x.collapsed", {"cpu"}},
      {"Libraries", "lib,file=x.collapsed", {"cpu"}},
      {"Kinds", "ann,file=x.collapsed", {"cpu"}},
      {"AllStyles", "threads,simple,sig,lib,ann,file=x.out", {"cpu"}},
      {"OtherExtension", "file=x.out", {"cpu"}},
      {"Text", "traces=200,flat=200,file=x.txt", {"cpu"}},
      {"LastFormat", "flat,collapsed,file=x.collapsed", {"cpu"}},
  };
  return strings;
}

// The method of DropIn.java that an event is judged by.
struct Site {
  std::string event;
  std::string method;
  double usual_interval;  // What a sample stands for, where `total` counts values.
};

const std::vector<Site> kSites{{"cpu", "compute", 10 * kMillisecond},
                               {"wall", "nap", 50 * kMillisecond},
                               {"alloc", "litter", 512 << 10},
                               {"live", "keep", 2 << 20},
                               {"lock", "contend", 1}};

std::vector<Setting> withEachString(const std::vector<Setting>& jdks) {
  std::vector<Setting> settings;
  for (const Setting& setting : jdks) {
    for (const OptionString& string : optionStrings()) {
      settings.push_back({.jdk = setting.jdk, .variant = string.name});
    }
  }
  return settings;
}

// The strings that most users have, and two more by the seed.
std::vector<Setting> someStrings() {
  const char* seed = std::getenv("JLOUPE_DROP_IN_SEED");
  std::vector<Setting> settings = withEachString(onUsualJdk());
  std::ranges::shuffle(settings, std::mt19937(seed == nullptr ? 1 : std::stoul(seed)));
  const auto others = std::ranges::stable_partition(settings, [](const Setting& setting) {
    return setting.variant == "Leak" || setting.variant == "AllStyles";
  });
  settings.erase(others.begin() + 2, settings.end());
  return settings;
}

// Counts by stack, whose frames are joined by ';' from the root.
using Counts = std::map<std::string, double>;

Counts countsInCollapsed(const std::string& text) {
  Counts counts;
  for (const std::string& line : linesOf(text)) {
    const std::size_t space = line.rfind(' ');
    counts[line.substr(0, space)] += std::stod(line.substr(space));
  }
  return counts;
}

Counts countsInText(const std::string& text) {
  const std::regex heading(R"(--- \d+ \w+ \(.*\), (\d+) samples?)");
  std::vector<std::pair<std::string, double>> traces;
  for (const std::string& line : linesOf(text)) {
    if (std::smatch match; std::regex_match(line, match, heading)) {
      traces.emplace_back("", std::stod(match[1]));
    } else if (line.starts_with("  [")) {
      std::string& stack = traces.back().first;
      stack.insert(0, line.substr(line.find("] ") + 2) + (stack.empty() ? "" : ";"));
    }
  }
  Counts counts;
  for (const auto& [stack, count] : traces) counts[stack] += count;
  return counts;
}

// The stacks that have the site, without what two runs need not share: a thread's id, a method's
// tier, and the place in native code. The root frame of `sched` is one that jloupe says it lacks.
// Before JDK 21, a lambda's class has a serial number, which async-profiler's `norm` keeps.
Counts countsAt(const Site& site, const Counts& all) {
  static const std::regex kLeftOut(R"( tid=\d+|^SCHED_OTHER;|\$\d+(?=\.run))");
  static const std::regex kTier(R"(_\[[01ij]\])");
  static const std::regex kBelowEntry(R"(((Java|JVM)_\w+).*)");
  Counts counts;
  for (const auto& [stack, count] : all) {
    if (stack.find("DropIn." + site.method) == std::string::npos) continue;
    const std::string plain = std::regex_replace(stack, kTier, "_[tier]");
    counts[std::regex_replace(std::regex_replace(plain, kLeftOut, ""), kBelowEntry, "$1")] += count;
  }
  return counts;
}

double sumOf(const Counts& counts) {
  double sum = 0;
  for (const auto& [stack, count] : counts) sum += count;
  return sum;
}

std::string commonestIn(const Counts& counts) {
  return std::ranges::max_element(counts, {}, &Counts::value_type::second)->first;
}

class DropIn : public JvmTest {
 protected:
  struct Result {
    Outcome jvm;
    std::string folder;
  };

  const OptionString& string_ =
      *std::ranges::find(optionStrings(), GetParam().variant, &OptionString::name);
  const std::string extension_ = string_.options.substr(string_.options.rfind('.'));

  // `flag` ends where the options start.
  [[nodiscard]] Result runInto(const std::string& folder, const std::string& flag,
                               std::string options) const {
    std::filesystem::create_directory(path(folder));
    options.insert(options.rfind("file=") + 5, folder + "/");
    return {run(java({.program = {"DropIn"}, .flags = {flag + "start," + options}})).orThrow(),
            folder};
  }

  // Only JFR files are read through jloupe.
  [[nodiscard]] Counts countsOf(const Result& result, const Site& site) const {
    const std::filesystem::path file = path(result.folder + "/x" + extension_);
    if (extension_ == ".txt" || extension_ == ".out") return countsInText(readFile(file));
    if (extension_ == ".collapsed" || extension_ == ".folded")
      return countsInCollapsed(readFile(file));
    const Outcome converted =
        run({tool(), "convert", result.folder, "-e", site.event, "--weight=samples", "-o", "-"});
    if (converted.status != 0) {
      EXPECT_THAT(converted.err, HasSubstr("has no \"" + site.event + "\" samples"));
    }
    return countsInCollapsed(converted.out);
  }

  void compare(const Site& site, const Result& ours, const Result& theirs) const {
    SCOPED_TRACE(site.event);
    const Counts our_counts = countsAt(site, countsOf(ours, site));
    const Counts their_counts = countsAt(site, countsOf(theirs, site));
    ASSERT_THAT(their_counts, Not(IsEmpty()));
    ASSERT_THAT(our_counts, Not(IsEmpty()));
    const std::string their_stack = commonestIn(their_counts);
    if (string_.name == "FramePointers" && their_stack.find("/libz.") != std::string::npos) {
      // The system's zlib has none, so async-profiler loses the frames between it and Java.
      EXPECT_THAT(commonestIn(our_counts),
                  testing::StartsWith(their_stack.substr(0, their_stack.rfind(';')) + ";Java_"));
    } else {
      EXPECT_EQ(commonestIn(our_counts), their_stack);
    }

    // Without perf, async-profiler takes no more than a sample in a tick of the kernel.
    if (site.event == "cpu" && string_.options.find("interval=1ms") != std::string::npos &&
        !clockIsAvailable("perf")) {
      return;
    }
    // Each run is held against the work that it measured itself, so a busy machine moves nothing.
    // Sampling at a fixed interval errs less than the Poisson counts that the bound assumes.
    const bool has_values = string_.options.find("total") != std::string::npos;
    const double unit = has_values ? site.usual_interval : 1;
    const double our_total = std::round(sumOf(our_counts) / unit);
    const double their_total = std::round(sumOf(their_counts) / unit);
    EXPECT_GT(chanceOfSplit(our_total, their_total, ours.jvm.fact(site.method),
                            theirs.jvm.fact(site.method)),
              1e-6)
        << our_total << " samples, and async-profiler has " << their_total;
  }
};

// On JDK 8, async-profiler has no `live`, and its `alloc` needs the JVM's debug symbols.
JLOUPE_RUN_ON(DropIn, someStrings(), withEachString(jdksFrom(11)));

TEST_P(DropIn, BothLibrariesGiveTheSameEventsTotalsAndFrames) {
  // jloupe always has `dot` and `norm`. Pages are compared by the recordings behind them.
  const bool is_page = extension_ == ".html";
  const Result theirs = runInto("theirs", asyncProfiler(""),
                                "dot,norm," + string_.options + (is_page ? ".jfr,jfr" : ""));
  const Result ours = runInto("ours", "-agentpath:" + agent() + "=", string_.options);
  if (is_page) {
    EXPECT_THAT(readFile(path("ours/x.html")), testing::StartsWith("<!doctype html>"));
    std::filesystem::remove(path("ours/x.html"));
  }

  const bool has_all_events = is_page || extension_ == ".jfr";
  for (const Site& site : kSites) {
    if (std::ranges::count(string_.events, site.event) > 0) {
      compare(site, ours, theirs);
      continue;
    }
    // Of one event's stacks, the survivors lack the garbage, and a filter may drop the work.
    if (has_all_events || (site.event == "alloc" && string_.events == Words{"live"}) ||
        (site.event == "cpu" && string_.events.empty())) {
      for (const Result* result : {&ours, &theirs}) {
        Counts counts = countsAt(site, countsOf(*result, site));
        // A little of the work is outside the frames that are filtered.
        if (!has_all_events && site.event == "cpu") {
          std::erase_if(counts, [](const auto& row) {
            return row.first.find("Deflater.") == std::string::npos;
          });
        }
        EXPECT_THAT(counts, IsEmpty()) << site.event << " in " << result->folder;
      }
    }
  }
}

// async-profiler drops the id of a thread that starts later, so it has no answer to compare.
TEST_P(Once, IdsChooseTheThreadsThatWallSamples) {
  const auto wallOf = [&](const std::string& ids) {
    const Recorded recorded =
        record({.program = {"Spin", "200"}, .options = "cpu,wall=5ms,filter=" + ids});
    EXPECT_THAT(recorded.samples.in("Spin.spin"), Not(IsEmpty()));
    return samplesOf("profile.jfr", "wall").in("Spin.spin");
  };
  // Linux gives no id above 4194304.
  EXPECT_THAT(wallOf("4194305,1-4194304"), Not(IsEmpty()));
  EXPECT_THAT(wallOf("4194305-4194400"), IsEmpty());
}

TEST_P(Once, AnExtensionMeansTheSameToTheAgentAsToConvert) {
  for (const auto& [options, extension] : std::vector<std::pair<std::string, std::string>>{
           {"", ".pb.gz"}, {"", ".txt"}, {"event=calls,callsin=Spin.*,", ".TXT"}}) {
    const std::string file = "agent" + extension;
    const std::string to_file = "file=" + file;
    run(javaWithAgent({.program = {"Spin", "50"}, .options = options + to_file})).orThrow();
    const std::string of_agent = readFile(path(file));
    std::filesystem::remove(path(file));  // JIP's text holds its own name.
    run({tool(), "convert", path("agent.jfr"), "-o", path(file)}).orThrow();
    EXPECT_TRUE(readFile(path(file)) == of_agent) << file;
  }
  EXPECT_THAT(readFile(path("agent.pb.gz")), testing::StartsWith("\x1f\x8b"));
  EXPECT_THAT(readFile(path("agent.txt")), HasSubstr("--- Execution profile ---"));
  EXPECT_THAT(readFile(path("agent.TXT")), HasSubstr("Spin:spin"));
}

TEST_P(Once, TheLogGetsTheAgentsMessagesAsItsLevelSays) {
  const auto messagesWith = [&](const std::string& options) {
    return run(javaWithAgent({.program = {"Hello"}, .options = options})).orThrow().messages();
  };
  const auto note = HasSubstr("\"sched\" has no effect");
  const auto refusal = HasSubstr("does not have async-profiler's \"proc\"");
  EXPECT_THAT(messagesWith("sched"), ElementsAre(note));
  EXPECT_THAT(messagesWith("sched,quiet"), IsEmpty());
  EXPECT_THAT(messagesWith("proc,loglevel=ERROR,quiet"), ElementsAre(refusal));
  EXPECT_THAT(messagesWith("proc,loglevel=none"), IsEmpty());
  EXPECT_THAT(messagesWith("sched,log=agent.log"), IsEmpty());
  EXPECT_THAT(messagesWith("proc,log=agent.log"), IsEmpty());
  EXPECT_THAT(linesOf(readFile(path("agent.log"))),
              ElementsAre(note, HasSubstr("Profiling started"), refusal));
  EXPECT_THAT(messagesWith("proc,log=missing/agent.log"),
              ElementsAre(HasSubstr("cannot write the log"), refusal));
}

}  // namespace
}  // namespace jloupe
