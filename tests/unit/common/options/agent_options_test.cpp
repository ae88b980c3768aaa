#include "common/options/agent_options.h"

#include <gmock/gmock.h>
#include <linux/perf_event.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "common/options/file_pattern.h"
#include "common/options/option_table.h"

namespace jloupe {
namespace {

using namespace std::chrono_literals;
using Action = AgentOptions::Action;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Options, NoWordsGiveTheDefaults) {
  const AgentOptions options = parseAgentOptions("");
  EXPECT_EQ(options.action, Action::None);
  EXPECT_EQ(options.interval, 10ms);
  EXPECT_EQ(options.max_depth, 2048);
  EXPECT_EQ(options.file, "profile.jfr");
  EXPECT_FALSE(options.clock || options.timeout || options.loop || options.max_total);
}

TEST(Options, EventsAreJoinedAndEachHasAPeriod) {
  const AgentOptions options =
      parseAgentOptions("event=llc-LOAD-misses+page-faults:5+r01c2+cpu-clock");
  EXPECT_FALSE(options.has(kCpuEvent));
  ASSERT_EQ(options.perf_events.size(), 4);
  EXPECT_EQ(options.perf_events[0].name, "LLC-load-misses");
  EXPECT_EQ(options.perf_events[1].period(10ms), 5);
  EXPECT_EQ(options.perf_events[2].kind.config, 0x1c2);
  EXPECT_EQ(options.perf_events[3].period(10ms), 10'000'000);
  EXPECT_TRUE(parseAgentOptions("event=cycles+cpu").has(kCpuEvent));
}

TEST(Options, ChosenEventsAreInTheCatalogsOrderWithTheirSettings) {
  const AgentOptions options =
      parseAgentOptions("event=lock+counts+cycles+calls+live+cpu,alloc=2k,wall,interval=1ms");
  EXPECT_THAT(options.eventNames(),
              testing::ElementsAre("cpu", "cycles", "wall", "alloc", "live", "lock", "calls"));
  EXPECT_TRUE(options.calls.is_timed);
  EXPECT_EQ(options.settingOf("cpu"), 1'000'000);
  EXPECT_EQ(options.settingOf("wall"), 50'000'000);
  EXPECT_EQ(options.settingOf("alloc"), 2048);
  EXPECT_EQ(options.settingOf("live"), 2048);
  EXPECT_EQ(options.settingOf("lock"), 10'000);
  EXPECT_EQ(options.settingOf("counts"), 0);
  EXPECT_EQ(parseAgentOptions("event=alloc,interval=4k").settingOf("alloc"), 4096);
  EXPECT_EQ(parseAgentOptions("event=alloc+lock,interval=1ms").settingOf("lock"), 1'000'000);
  EXPECT_THAT(parseAgentOptions("wall").eventNames(), testing::ElementsAre("wall"));
}

TEST(Options, PerfEventsHaveTheKernelsNumbers) {
  const auto numbers = [](const char* name) {
    const PerfEventKind kind = parsePerfEvent(name).kind;
    return std::pair<int, int>(static_cast<int>(kind.type), kind.config);
  };
  using Numbers = std::pair<int, int>;
  EXPECT_EQ(numbers("major-faults"), Numbers(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ));
  EXPECT_EQ(numbers("minor-faults"), Numbers(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN));
  EXPECT_EQ(numbers("cycles"), Numbers(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES));
  EXPECT_EQ(numbers("cache-misses"), Numbers(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES));
  EXPECT_EQ(numbers("branch-misses"), Numbers(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES));
  EXPECT_EQ(numbers("stalled-cycles-backend"),
            Numbers(PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND));
  EXPECT_EQ(
      numbers("iTLB-load-misses"),
      Numbers(PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_ITLB | PERF_COUNT_HW_CACHE_OP_READ << 8 |
                                      PERF_COUNT_HW_CACHE_RESULT_MISS << 16));
  EXPECT_EQ(numbers("r10"), Numbers(PERF_TYPE_RAW, 0x10));
}

TEST(Options, EachWordSetsItsOwnField) {
  const AgentOptions options = parseAgentOptions(
      "start,event=cpu,interval=100us,clock=perf-user,jstackdepth=65535,signal=40,file=a=%n.csv,,"
      "collapsed,shared=true,manifest=m,timeout=2h,loop=5m,maxtotal=2g,chunksize=3MB,chunktime="
      "1d,");
  EXPECT_EQ(options.action, Action::Start);
  EXPECT_EQ(options.interval, 100us);
  EXPECT_EQ(options.clock, ClockChoice::PerfUser);
  EXPECT_EQ(options.max_depth, 65535);
  EXPECT_EQ(options.signal, 40);
  EXPECT_EQ(options.file, "a=%n.csv");
  EXPECT_EQ(options.output.format, &formatNamed("collapsed"));
  EXPECT_TRUE(options.shared);
  EXPECT_EQ(options.manifest, "m");
  EXPECT_EQ(options.timeout, 2h);
  EXPECT_EQ(options.loop, 5min);
  EXPECT_EQ(options.max_total, 2UL << 30);
  EXPECT_EQ(options.chunk_size, 3 << 20);
  EXPECT_EQ(options.chunk_time, 24h);
  EXPECT_EQ(parseAgentOptions("stop").action, Action::Stop);
  EXPECT_EQ(parseAgentOptions("dump").action, Action::Dump);
  EXPECT_EQ(parseAgentOptions("status").action, Action::Status);
}

TEST(Options, TheyMeanWhatTheyMeanToAsyncProfiler) {
  EXPECT_EQ(parseAgentOptions("interval=2000000").interval, 2ms);
  EXPECT_EQ(parseAgentOptions("timeout=30").timeout, 30s);
  EXPECT_EQ(parseAgentOptions("event=ctimer").clock, ClockChoice::Timer);
  EXPECT_EQ(parseAgentOptions("event=itimer").clock, ClockChoice::Timer);
}

TEST(Options, MIsMillisecondsInAnIntervalAndMinutesInADuration) {
  const AgentOptions options = parseAgentOptions("cpu,interval=10m,wall=2M,lock=3m,timeout=10m");
  EXPECT_EQ(options.interval, 10ms);
  EXPECT_EQ(options.settingOf("wall"), 2'000'000);
  EXPECT_EQ(options.settingOf("lock"), 3'000'000);
  EXPECT_EQ(options.timeout, 10min);
  EXPECT_EQ(parseAgentOptions("interval=2min").interval, 2min);
  EXPECT_EQ(parseAgentOptions("event=alloc,interval=1m").settingOf("alloc"), 1 << 20);
  EXPECT_EQ(parseAgentOptions("event=cycles,interval=1m").perf_events[0].period(10ms), 1'000'000);
}

TEST(Options, AnIntervalIsForTheMainEventsOnly) {
  const auto wallOf = [](const char* text) { return parseAgentOptions(text).settingOf("wall"); };
  EXPECT_EQ(wallOf("event=cpu,interval=1ms,wall"), 50'000'000);
  EXPECT_EQ(wallOf("wall=0,cpu,interval=1ms"), 50'000'000);
  EXPECT_EQ(wallOf("event=cpu+wall,interval=1ms"), 1'000'000);
  EXPECT_EQ(wallOf("wall,interval=1ms"), 1'000'000);
  EXPECT_EQ(wallOf("event=cpu,period=1ms,wall"), 1'000'000);
  EXPECT_EQ(parseAgentOptions("event=cycles,wall,interval=200000").perf_events[0].period(10ms),
            200'000);
}

TEST(Options, EventsAddUp) {
  EXPECT_THAT(parseAgentOptions("event=cpu,event=alloc").eventNames(),
              testing::ElementsAre("cpu", "alloc"));
  EXPECT_THAT(parseAgentOptions("lock,cpu,event=branch-instructions").eventNames(),
              testing::ElementsAre("cpu", "branches", "lock"));
}

TEST(Options, WordsThatChangeNoSampleAreAccepted) {
  const AgentOptions options = parseAgentOptions(
      "start,dot,norm,fdtransfer=/run/fd,libpath=/a/b.so,mcache,memlimit=1g,nobatch,tlab,clock=tsc,"
      "jstackdepth=100/20,signal=27/26,timeout=0,loop=0,nostop,record-cpu,server=8080");
  EXPECT_THAT(options.eventNames(), testing::ElementsAre("cpu"));
  EXPECT_EQ(options.max_depth, 100);
  EXPECT_EQ(options.signal, 27);
  EXPECT_FALSE(options.clock || options.timeout || options.loop);
  EXPECT_THAT(options.notes,
              testing::ElementsAre(HasSubstr("record-cpu"), HasSubstr("opens no port")));
}

std::vector<std::string> splitWords(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

TEST(Options, EachWordOfAsyncProfiler45IsTakenOrRefusedByName) {
  const std::vector<std::string> taken = splitWords(
      "start resume stop dump status metrics list version collapsed flamegraph tree jfr "
      "jfropts=mem "
      "traces flat otlp samples total chunksize=100m chunktime=1h event=cpu timeout=30 "
      "loop=1h,file=%t.jfr memlimit=128m alloc tlab nofree lock wall cpu interval=5ms "
      "jstackdepth=30 signal=27 features=vtable file=x log=x loglevel=TRACE quiet server=8080 "
      "fdtransfer=x filter include=x exclude=x threads sched record-cpu live nobatch alluser "
      "cstack=vmx clock=tsc target-cpu=-1 simple dot norm sig ann lib mcache nostop title=x "
      "minwidth=1 reverse inverted jfrsync nativemem nativelock all ttsp");
  for (const std::string& item : taken) EXPECT_NO_THROW(parseAgentOptions(item)) << item;
  for (const std::string& word : splitWords("proc target-cpu begin end")) {
    EXPECT_THAT([&] { parseAgentOptions(word + "=1"); },
                ThrowsMessage<OptionError>(HasSubstr("does not have async-profiler's \"" + word)));
  }
}

TEST(Options, IdsChooseTheThreadsOfWall) {
  const AgentOptions options = parseAgentOptions("filter=120-127;132,140-141,150");
  EXPECT_FALSE(options.filters_threads);
  for (const int id : {120, 127, 132, 141, 150}) EXPECT_TRUE(options.samplesWallOf(id)) << id;
  for (const int id : {119, 128, 133}) EXPECT_FALSE(options.samplesWallOf(id)) << id;
  EXPECT_TRUE(parseAgentOptions("filter=true").filters_threads);
}

TEST(Options, OutputWordsBecomeTheToolsFlags) {
  using testing::Contains;
  using testing::Not;
  const auto flagsOf = [](const std::string& text) {
    const AgentOptions options = parseAgentOptions(text);
    return options.output.convertArguments(options.file);
  };
  EXPECT_THAT(flagsOf("event=alloc,live,file=x.html"), Contains("--event=live"));
  EXPECT_THAT(flagsOf("event=alloc+live,file=x.html"), Not(Contains("--event=live")));
  EXPECT_THAT(flagsOf("event=cpu,alloc,live,file=x.html"), Not(Contains("--event=live")));
  EXPECT_THAT(flagsOf("event=alloc,live,simple,file=x.jfr"), testing::IsEmpty());
  EXPECT_THAT(flagsOf("flat=5,traces=0"), testing::ElementsAre("--format", "text", "--flat=5"));
  EXPECT_THAT(flagsOf("flamegraph,title=A b,minwidth=0.5"),
              testing::IsSupersetOf({"--upwards", "--title=A b", "--min-width=0.5"}));
  EXPECT_THAT(flagsOf("flamegraph,inverted"), Not(Contains("--upwards")));
  EXPECT_THAT(flagsOf("flamegraph,reverse"), Not(Contains("--upwards")));
  EXPECT_THAT(flagsOf("flamegraph,reverse,inverted"), Contains("--upwards"));
  EXPECT_THAT(flagsOf("tree,reverse"), Contains("--open=inverted-tree"));
}

TEST(Options, ALaterDumpFollowsWhatTheStartSettled) {
  OutputOptions dump = parseAgentOptions("collapsed").output;
  dump.inherit(parseAgentOptions("start,event=alloc,live,threads,cstack=no,simple").output);
  EXPECT_THAT(dump.convertArguments("x"), testing::ElementsAre("--format", "collapsed", "--threads",
                                                               "--event=live", "--java-only"));
}

TEST(TimesOfDay, TheWaitEndsWhenTheClockNextShowsThem) {
  setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  tzset();
  // 2026-03-28 12:10:20, the day before summer time.
  const auto now = std::chrono::system_clock::from_time_t(1'774'696'220);
  EXPECT_EQ(TimeOfDay("12:10:21").waitFrom(now + 250ms), 750ms);
  EXPECT_EQ(TimeOfDay("12:10:20").waitFrom(now), 23h);
  EXPECT_EQ(TimeOfDay("13:00").waitFrom(now), 49min + 40s);
  EXPECT_EQ(TimeOfDay(":10:00").waitFrom(now), 59min + 40s);
  EXPECT_EQ(TimeOfDay("*:*:05").waitFrom(now), 45s);
  EXPECT_EQ(parseAgentOptions("loop=03:00:00,file=%t.jfr").loop, 24h);
  EXPECT_LE(parseAgentOptions("timeout=::00").timeout.value(), 1min);
}

TEST(Options, ANumberMayHaveAFraction) {
  EXPECT_EQ(parseAgentOptions("interval=1.25ms").interval, 1250us);
  EXPECT_EQ(parseAgentOptions("timeout=.5").timeout, 500ms);
  EXPECT_EQ(parseAgentOptions("chunksize=1.5k").chunk_size, 1536);
}

TEST(Options, APeriodIsNeverAThreshold) {
  EXPECT_EQ(parseAgentOptions("event=lock,period=2ms").settingOf("lock"), 10'000);
  EXPECT_EQ(parseAgentOptions("period=2ms,wall").settingOf("wall"), 2'000'000);
}

TEST(Options, ALabelTakesThePlaceholdersOfAPath) {
  setenv("JLOUPE_TEST_HOST", "a,b", 1);
  EXPECT_THAT(parseAgentOptions("label=host=%{JLOUPE_TEST_HOST},label=q=1=2%c3%%,label=e=").labels,
              testing::ElementsAre(testing::Pair("host", "a,b"), testing::Pair("q", "1=2,3%"),
                                   testing::Pair("e", "")));
}

TEST(Options, ARefusalSaysWhatToWrite) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"start,proc", "async-profiler's \"proc\""},
      {"colour=1", "no option \"colour\""},
      {"event=malloc", "no event \"malloc\". The events are: cpu, "},
      {"event=cpu+", "no event \"\""},
      {"event=context-switches", "would wake the thread"},
      {"event=cycles:u", "comes the period"},
      {"event=cycles:10", "from 100000"},
      {"event=r1+r2+r3+r4+r5+r6+r7+r8+r9", "at most 8"},
      {"clock=sundial", "use random, perf, perf-user or timer"},
      {"interval=10", "at least 100us. A number without a unit is nanoseconds"},
      {"interval=1.5.2ms", "give a number with ns"},
      {"interval=-1ms", "give a number with ns"},
      {"interval", "interval=TIME"},
      {"file=", "file=PATH"},
      {"timeout=0s", "above 0"},
      {"timeout=999999999d", "too large"},
      {"timeout=99999999999999999999999", "too large"},
      {"chunktime=10ms", "1s or more"},
      {"chunksize=1t", "k, m or g"},
      {"jstackdepth=65536", "1 to 65535"},
      {"jstackdepth=0", "1 to 65535"},
      {"signal=65", "0 to 64"},
      {"signal=15", "the JVM needs that signal"},
      {"shared=no", "no value"},
      {"label=region", "a key, then ="},
      {"label==eu", "a key, then ="},
      {"label=a=1,label=a=2", "has a value already"},
      {"label=thread=x", "Choose another key"},
      {"label=a=" + std::string(5000, 'x'), "4,096 bytes"},
      {"callsin=a.*", "need the event calls or counts"},
      {"=1", "no option \"\""},
      {"start,stop", "only one"},
      {"nativemem=1", "from 1k to 1g"},
      {"event=java.util.Properties.getProperty", "event=counts,callsin=java.util.Properties."},
      {"target-cpu=3", "async-profiler's \"target-cpu\""},
      {"file=x.svg", ".html"},
      {"minwidth=101", "from 0 to 100"},
      {"loglevel=loud", "use debug"},
      {"cstack=maybe", "use no"},
      {"filter=9-3", "from 9"},
      {"filter=main", "from 0"},
      {"loop=24:00:00", "0 to 23"},
      {"loop=1:2:3:4", "hh:mm:ss"},
      {"timeout=::", "hh:mm:ss"},
      {"loop=1h", "%t or %n"},
      {"loop=1h,file=%p.jfr", "%t or %n"},
      {"maxtotal=1g", "loop=1h"},
      {"push=http://localhost:4318", "loop=10s"},
      {"push=http://me:secret@localhost", "bad option \"push=...\": others can see"},
      {"push=http://me:a,wall,b=c,d@localhost,label=to=x@y",
       "bad option \"push=...\": others can see"},
      {"file=100%", "%%"},
      {"file=%n{0}", "from 1"},
      {"file=%{HOME", "close the {"},
      {"manifest=%{JLOUPE_UNSET}", "JLOUPE_UNSET"}};
  for (const auto& row : cases) {
    EXPECT_THAT([&] { parseAgentOptions(row.first); },
                ThrowsMessage<OptionError>(HasSubstr(row.second)));
  }
}

TEST(Options, TheReferencePageListsJustTheTablesWords) {
  std::vector<std::string> documented;
  std::ifstream page(DOCS "/agent-options.md");
  for (std::string line; std::getline(page, line);) {
    const bool is_option = line.starts_with("| `") && line[3] != '%';
    if (is_option) documented.push_back(line.substr(3, line.find('`', 3) - 3));
  }
  std::vector<std::string> words;
  for (const Option& option : optionTable()) {
    if (option.word.empty()) continue;
    words.emplace_back(option.word);
    if (!option.value.empty()) words.back().append("=").append(option.value);
  }
  EXPECT_EQ(documented, words);
}

TEST(FilePatterns, EachPlaceholderIsFilledIn) {
  setenv("TZ", "EAST-2", 1);
  tzset();
  EXPECT_EQ(FilePattern("%p/%t-%n-%n{3}-%%.jfr").expand(7, 86'400 + 61),
            std::to_string(getpid()) + "/19700102-020101-7-1-%.jfr");
}

TEST(FilePatterns, MatchOnlyWhatSomeProcessCouldHaveGot) {
  const FilePattern pattern("a/%p-%t-%n1.jfr");
  const auto match = pattern.match("a/77-20260131-235959-121.jfr");
  ASSERT_TRUE(match);
  EXPECT_EQ(match->pid, 77);
  EXPECT_EQ(match->number, 12);
  for (const char* path : {"a/77-20260131-235959-1.jfr", "a/77-20260131-235959-071.jfr",
                           "a/77-20260131-23595-21.jfr", "a/x-20260131-235959-21.jfr",
                           "a/77-20260131-235959-21.jfr.old", "b/77-20260131-235959-21.jfr"}) {
    EXPECT_FALSE(pattern.match(path)) << path;
  }
  EXPECT_TRUE(FilePattern("%n{3}").match("2"));
  EXPECT_FALSE(FilePattern("%n{3}").match("3"));
}

TEST(FilePatterns, AVariableIsPlainTextAndIsReadOnce) {
  setenv("JLOUPE_TEST_FILE", "a,b=%p%n%{HOME}", 1);
  const FilePattern pattern(parseAgentOptions("file=%{JLOUPE_TEST_FILE}.jfr").file);
  setenv("JLOUPE_TEST_FILE", "changed", 1);
  EXPECT_EQ(pattern.expand(0, 0), "a,b=%p%n%{HOME}.jfr");
  EXPECT_FALSE(pattern.varies());
}

}  // namespace
}  // namespace jloupe
