// Spans of traced methods and of the program's own making.

#include "jvm/harness/spans.h"

#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

constexpr int kCallsInAStep = 6 * 20;

// The probes are in the traced method, so only what that calls is. And JDK 21 makes the carrier the
// current thread to schedule a virtual one.
bool isSureToBeInSpan(const ReportedSample& sample) {
  const auto schedules = [](const std::string& frame) {
    return frame.starts_with("java.lang.VirtualThread.");
  };
  const auto work = std::ranges::find(sample.stack, "Traced.work");
  return work != sample.stack.end() && std::none_of(work, sample.stack.end(), schedules);
}

class TracedMethods : public SpanTest {
 protected:
  static bool isVirtual() { return GetParam().variant.starts_with("virtual"); }

  static Counts callsOfOneStep() {
    return {{"Traced$Shop.buy", kCallsInAStep},
            {"Traced$Shop.pay", kCallsInAStep},
            {"Traced$Shop.fail", kCallsInAStep}};
  }
};

TEST_P(TracedMethods, EachCallIsCountedAndEachSampleIsInItsOwnSpan) {
  const Words flags = GetParam().variant.ends_with("zgc") ? Words{"-XX:+UseZGC"} : Words{};
  Words events{"cpu", "wall", "lock"};
  if (jdk().version >= 11) events.emplace_back("alloc");
  std::ignore =
      recordOnAttach({.program = {"Traced", isVirtual() ? "virtual" : "platform"}, .flags = flags},
                     Words{"--trace", "Traced$Shop,Traced.misspelt", "-e", "cpu,wall", "-i", "2ms",
                           "--lock", "0"} +
                         (jdk().version >= 11 ? Words{"--alloc", "64k"} : Words{}));
  EXPECT_EQ(countsOfSpans(), callsOfOneStep());
  EXPECT_THAT(report("quality", "profile.jfr"), HasSubstr("matches --trace Traced.misspelt."));
  for (const std::string& event : events) {
    const Samples all = samplesWith({"--include", "Traced.work"}, event).where(isSureToBeInSpan);
    for (const auto& [span, others] : {std::pair("Traced$Shop.buy", "Traced$Shop.fail"),
                                       {"Traced$Shop.fail", "Traced$Shop.buy"}}) {
      SCOPED_TRACE(event + " in " + span);
      const Samples inside = samplesWith({"--span", span}, event);
      EXPECT_THAT(inside.in(others), IsEmpty());
      EXPECT_THAT(inside.in("Traced.rest"), IsEmpty());
      EXPECT_THAT(inside, Not(IsEmpty()));
      EXPECT_EQ(inside.where(isSureToBeInSpan).in(span).weight(), all.in(span).weight());
    }
  }
  // Each call sleeps 3 ms, for which a virtual thread leaves its carrier.
  if (!flags.empty()) return;
  const Samples wall = samplesWith({"--span", "Traced$Shop.pay"}, "wall");
  EXPECT_THAT(wall.inState("sleeping"), Not(IsEmpty()));
  if (isVirtual()) {
    EXPECT_GT(wall.inState("sleeping").weight(), kCallsInAStep * 2 * kMillisecond);
  }
}

std::vector<Setting> bothKindsOfThread(const std::vector<Setting>& platform,
                                       const std::vector<Setting>& with_virtual,
                                       const Words& variants) {
  std::vector<Setting> settings = withVariants(with_virtual, variants);
  settings.insert(settings.end(), platform.begin(), platform.end());
  return asOrdinaryUser(settings);
}

JLOUPE_RUN_ON(TracedMethods, bothKindsOfThread(oldestJdk(), oldestAndNewestJdk(21), {"virtual"}),
              bothKindsOfThread(allJdks(), jdksFrom(21), {"virtual", "virtual_zgc"}));

class Spans : public TracedMethods {
 protected:
  static Launch usingApis(const Words& stories, const Words& flags = {}) {
    const std::string jars = JLOUPE_BUILD "/lib/jloupe.jar:" + peerJar("async-profiler");
    return {.program = Words{"UsesSpans"} + stories,
            .flags = Words{"-cp", "api:classes:" + jars} + flags};
  }
};

TEST_P(Spans, TheyComeAndGoBesideExactCallsAndSayWhatTheyLeaveOut) {
  Process program = start(java({.program = {"Traced"}, .flags = {"-Xcheck:jni"}}));
  recordStep(program, 1, {"--trace", "Traced$Shop.*", "-e", "counts", "--calls-in", "Traced$Shop"});
  EXPECT_EQ(countsOfSpans(), callsOfOneStep());
  const nlohmann::json calls = nlohmann::json::parse(report("calls", "profile.jfr"));
  EXPECT_THAT(
      calls["rows"],
      AllOf(SizeIs(3), Each(Truly([](const auto& row) { return row["calls"] == kCallsInAStep; }))));

  // An overload is chosen as async-profiler does it, and a class that runs a loop is left alone.
  recordStep(program, 2, {"--trace", "Traced$Shop.pay()J:10ms,Traced$Shop.buy(I),Traced.rest"});
  EXPECT_EQ(countsOfSpans(), (Counts{{"Traced$Shop.pay", kCallsInAStep}}));
  EXPECT_THAT(qualityOf("profile.jfr").warnings, Contains("spans-skipped"));

  const std::string pid = std::to_string(program.id());
  run({tool(), "start", "--trace", "no.Such.method", pid}).orThrow();
  EXPECT_THAT(run({tool(), "stop", pid}).orThrow().err, HasSubstr("no span ended"));
  EXPECT_THAT(endSurvivor(program).out, Not(HasSubstr("WARNING")));
}

TEST_P(Spans, LabelsReachTheSamplesOfInnerSpansAndBothApisWorkOnAttach) {
  Process program =
      start(java(usingApis({"labels", "async-profiler"}, {"-Dearly=true", "-Xcheck:jni"})));
  recordStep(program, 1, {"-e", "cpu"});
  EXPECT_EQ(countsOfSpans(), (Counts{{"checkout", 2}, {"pay", 1}, {"theirs", 1}, {"brief", 5000}}));
  for (const char* label : {"tenant=äcme 😀", "card=visa"}) {
    const Samples labelled = samplesWith({"--label", label});
    EXPECT_THAT(labelled.in("UsesSpans.forAcme"), Not(IsEmpty()));
    EXPECT_EQ(labelled.in("UsesSpans.forAcme").size(),
              samplesWith({}).in("UsesSpans.labels").in("UsesSpans.forAcme").size());
    EXPECT_THAT(labelled.in("UsesSpans.forOthers"), IsEmpty());
  }
  expectOnlyItsOwn({"--label", "tenant=null"}, "UsesSpans.forOthers",
                   {"UsesSpans.forAcme", "UsesSpans.outside"});
  const Samples theirs = samplesWith({"--span", "theirs"});
  EXPECT_THAT(theirs.in("UsesSpans.forAcme"), Not(IsEmpty()));
  EXPECT_THAT(theirs.in("UsesSpans.outside"), IsEmpty());

  writeFile(path("step2"), "");
  const Outcome jvm = program.wait().orThrow();
  EXPECT_EQ(jvm.fact("state"), 2);
  EXPECT_EQ(jvm.fact("afterwards"), 1);
  EXPECT_THAT(afterLauncher(jvm.out, 2), Not(HasSubstr("WARNING")));
}

TEST_P(Spans, MistakesOfTheProgramPutNoSampleInAWrongSpan) {
  Process program = start(javaWithAgent(usingApis({"mistakes"})));
  takeStep(program, path(""), 1);
  run({tool(), "stop", std::to_string(program.id())}).orThrow();
  EXPECT_EQ(countsOfSpans(), (Counts{{"closed early", 1}, {"closed elsewhere", 1}, {"deep", 96}}));
  EXPECT_THAT(qualityOf("profile.jfr").warnings, Contains("uncounted-spans"));
  expectOnlyItsOwn({"--span", "closed *"}, "UsesSpans.forAcme",
                   {"UsesSpans.outside", "UsesSpans.forOthers"});
  EXPECT_THAT(samplesWith({"--span", "closed early"}).in("UsesSpans.forAcme"), IsEmpty());
  expectOnlyItsOwn({"--label", "tenant=late"}, "UsesSpans.forOthers", {"UsesSpans.outside"});
}

TEST_P(Spans, AFloodIsCountedExactlyInASmallFileThatHasTheSlowOnes) {
  std::ignore = recordOnAttach(usingApis({"flood"}), {"-e", "cpu"});
  const Counts counts = countsOfSpans();
  EXPECT_EQ(counts.at("flood"), 3'000'000);
  EXPECT_EQ(counts.size(), 1001);
  EXPECT_EQ(counts.at("(other spans)"), 3000 - 999);
  EXPECT_THAT(spans({"--label", "kind=slow"})["slowest"], SizeIs(6));
  // Its samples take more room as a busy machine takes more time.
  const auto seconds = static_cast<std::uintmax_t>(samplesWith({}).back().time / 1e9);
  EXPECT_LT(std::filesystem::file_size(path("profile.jfr")), 1'500'000 + seconds * 200'000);
}

JLOUPE_RUN_ON(Spans, onUsualJdk(), allJdks());

class SpansOfObjects : public Spans {};

TEST_P(SpansOfObjects, ALiveObjectIsInTheSpanThatAllocatedIt) {
  std::ignore = recordOnAttach(usingApis({"memory"}), {"-e", "live", "--alloc", "16k"});
  const auto bytesOf = [&](const std::string& type, const Words& filter) {
    return samplesWith(Words{"--label", "class=" + type} + filter, "live")
        .in("UsesSpans.keepMemory")
        .weight();
  };
  EXPECT_GT(bytesOf("long*", {}), 0);
  EXPECT_GT(bytesOf("int*", {}), 0);
  EXPECT_EQ(bytesOf("long*", {"--label", "tenant=acme"}), bytesOf("long*", {}));
  EXPECT_EQ(bytesOf("int*", {"--span", "fill"}), 0);
}

JLOUPE_RUN_ON(SpansOfObjects, onUsualJdk(), jdksFrom(11));

}  // namespace
}  // namespace jloupe
