// Spans: their percentiles, the samples in them, and slow ones beside normal ones.

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <protozero/pbf_reader.hpp>
#include <random>

#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

struct MadeSpan {
  std::uint64_t id = 0;
  std::uint64_t start = 0;  // In milliseconds, as is `length`.
  double length = 0;
  std::string name = "GET /orders";
  std::uint64_t parent = 0;
  std::map<std::string, std::string> labels{};
  std::string kind = "request";
  std::string trace{};
  std::uint64_t thread = 1;
  bool is_open = false;
  bool is_kept = true;
  bool is_drawn = true;
  std::uint64_t drawn_from = 0;  // In milliseconds.
};

// Writes spans as docs/reference/recording-format.md describes them.
class SpanChunk : public Chunk {
 public:
  explicit SpanChunk(ChunkShape shape = {}) : Chunk(withSpanTypes(std::move(shape))) {}

  std::string worker(std::uint64_t number) {
    const std::string name = utf8(fmt::format("worker-{}", number));
    return varint(constant("java.lang.Thread", name + varint(number) + name + varint(number)));
  }

  void add(const MadeSpan& span) {
    const auto length = static_cast<std::uint64_t>(span.length * kMillisecond);
    if (!span.is_open) lengths_[{span.name, span.kind}].push_back(length);
    if (!span.is_kept) return;
    event("jloupe.Span", span.start * kMillisecond,
          varint(length) + worker(span.thread) + varint(span.id) + varint(span.parent) +
              symbol(span.name) + symbol(span.kind) + varint(span.is_open ? 1 : 0) +
              varint(span.is_drawn ? 1 : 0) + varint(span.drawn_from * kMillisecond) +
              utf8(span.trace));
    for (const auto& [key, value] : span.labels)
      event("jloupe.SpanLabel", span.start * kMillisecond,
            varint(span.id) + symbol(key) + utf8(value));
  }

  // Times are in milliseconds. A sample of either clock stands for 10 ms.
  void onCpu(std::uint64_t span, std::uint64_t time, std::string_view frames,
             std::uint64_t thread = 1) {
    event("jdk.ExecutionSample", time * kMillisecond,
          worker(thread) + varint(stack(calls(frames))) + state("STATE_DEFAULT"));
    inSpan(span, time, thread);
  }
  void waiting(std::uint64_t span, std::uint64_t time, std::uint64_t length,
               std::string_view frames, std::string_view how, std::uint64_t thread = 1) {
    event("profiler.WallClockSample", time * kMillisecond,
          worker(thread) + varint(stack(calls(frames))) + state(how) + varint(length / 10) +
              varint(0));
    inSpan(span, time, thread);
  }
  void inLock(std::uint64_t span, std::uint64_t time, std::uint64_t length,
              std::string_view frames) {
    event("jdk.JavaMonitorEnter", time * kMillisecond,
          varint(length * kMillisecond) + worker(1) + varint(stack(calls(frames))));
    inSpan(span, time, 1);
  }

  // Counts the spans since the last call.
  void count(std::uint64_t time) {
    for (const auto& [name, lengths] : std::exchange(lengths_, {})) {
      std::map<std::uint64_t, std::uint64_t> counts;
      for (std::uint64_t length : lengths) {
        std::uint64_t halvings = 0;
        for (; length >= 64; length /= 2) ++halvings;
        ++counts[32 * halvings + length];
      }
      std::string buckets;
      std::uint64_t last = 0;
      for (const auto& [bucket, spans] : counts)
        buckets += varint(bucket - std::exchange(last, bucket)) + varint(spans);
      event("jloupe.SpanHistogram", time * kMillisecond,
            symbol(name.first) + symbol(name.second) + varint(std::ranges::max(lengths)) +
                varint(5) + varint(buckets.size()) + buckets);
    }
  }

  std::string end(std::uint64_t time = 100'000) {
    count(time);
    return finish();
  }

 private:
  static ChunkShape withSpanTypes(ChunkShape shape) {
    const std::string time = "@long startTime";
    const std::string length = "~long duration";
    const std::string thread = "&java.lang.Thread eventThread";
    const std::string frames = "&jdk.types.StackTrace stackTrace";
    const std::string name = "&jdk.types.Symbol name";
    const std::string kind = "&jdk.types.Symbol kind";
    shape.more_types = {
        {"profiler.Span", time, length, thread, "java.lang.String tag"},
        {"jdk.MethodTrace", time, length, thread, frames, "&jdk.types.Method method"}};
    if (shape.writer != Writer::Jloupe) return shape;
    shape.more_types.insert(
        shape.more_types.end(),
        {{"jloupe.Span", time, length, thread, "long id", "long parent", name, kind, "boolean open",
          "boolean drawn", "long drawnFrom", "java.lang.String traceId"},
         {"jloupe.SpanLabel", time, "long span", "&jdk.types.Symbol key", "java.lang.String value"},
         {"jloupe.SampleSpan", time, thread, "long span"},
         {"jloupe.SpanHistogram", time, name, kind, "long longest", "java.lang.String buckets"},
         {"jloupe.DroppedSpans", time, "java.lang.String cause", "long spans", "boolean counted"},
         {"jloupe.GcPause", time, length},
         {"jloupe.CpuReading", time, length},
         {"jdk.SystemGC", time, length, thread, frames},
         {"jdk.JavaMonitorEnter", time, length, thread, frames}});
    return shape;
  }

  std::string symbol(std::string_view text) {
    return varint(constant("jdk.types.Symbol", utf8(text)));
  }
  std::string state(std::string_view name) {
    return varint(constant("jdk.types.ThreadState", utf8(name)));
  }
  void inSpan(std::uint64_t span, std::uint64_t time, std::uint64_t thread) {
    if (span != 0) event("jloupe.SampleSpan", time * kMillisecond, worker(thread) + varint(span));
  }

  std::map<std::pair<std::string, std::string>, std::vector<std::uint64_t>> lengths_;
};

class SpansInFiles : public InFolder {
 protected:
  nlohmann::json report(const std::string& arguments) {
    const Outcome outcome = shell("jloupe report --json " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  static double millisIn(const nlohmann::json& time) { return time.get<double>() / kMillisecond; }
  double totalOf(const std::string& arguments) {
    return millisIn(report("--view methods " + arguments).at("total"));
  }

  // Of the first comparison, as "lock 40 Shop.lock:20".
  static std::vector<std::string> causesIn(const nlohmann::json& summary) {
    std::vector<std::string> causes;
    for (const nlohmann::json& cause : summary.at("slow").at(0).at("causes")) {
      const nlohmann::json& method = cause.at("method");
      if (cause.at("extra") == 0) continue;
      causes.push_back(fmt::format(
          "{} {:.0f} {}:{}", cause.at("cause").get<std::string>(), millisIn(cause.at("extra")),
          method.is_null() ? "" : method.get<std::string>(), cause.at("line").get<int>()));
    }
    return causes;
  }

  static std::vector<std::string> codesOf(const nlohmann::json& list) {
    std::vector<std::string> codes;
    for (const nlohmann::json& each : list) codes.push_back(each.at("code"));
    return codes;
  }

  // 6,000 requests, which start on a CPU for 10 ms. One in 100 then loses 240 ms, by turns to each
  // of six causes. Only every tenth of the others has its sample.
  static std::string slowService(bool has_wall) {
    const std::string blocked = "STATE_BLOCKED_ON_MONITOR_ENTER";
    SpanChunk chunk;
    chunk.setting("jdk.ExecutionSample", "event", "cpu")
        .setting("jdk.ExecutionSample", "wall", "10000000");
    chunk.vmReading(kSecond).event("jloupe.CpuReading", 0, varint(kSecond));
    std::uint64_t time = 0;
    for (std::uint64_t id = 1; id <= 6000; ++id) {
      const bool is_slow = id % 100 == 0;
      const auto wait = [&](const std::string& frames, std::string_view state) {
        if (has_wall) chunk.waiting(id, time + 10, 240, "Shop.serve:1;" + frames, state);
      };
      if (is_slow) {
        chunk.onCpu(id, time, "Shop.serve:1;Shop.parse:5");
      } else if (id % 10 == 1 && id % 100 != 1) {
        // Nine samples stand for the 99 spans.
        chunk.onCpu(id, time, "Shop.serve:1;Shop.parse:5");
        chunk.event("jloupe.Sample", time * kMillisecond,
                    chunk.worker(1) + varint(110 * kMillisecond) + varint(0));
      }
      switch (is_slow ? id / 100 % 6 : 6) {
        case 0:
          for (int tick = 1; tick <= 24; ++tick)
            chunk.onCpu(id, time + 10 * tick, "Shop.serve:1;Shop.price:10;java.util.HashMap.get:7");
          wait("Shop.price:10", "STATE_RUNNABLE");
          break;
        case 1:
          chunk.inLock(id, time + 10, 240, "Shop.serve:1;Shop.reserve:20");
          wait("Shop.reserve:20", blocked);
          break;
        case 2: wait("Shop.fetch:30;sun.nio.ch.Net.poll", "STATE_IN_IO"); break;
        case 3:
          chunk.event("jdk.SystemGC", (time + 9) * kMillisecond,
                      varint(242 * kMillisecond) + chunk.worker(2) +
                          varint(chunk.stack(calls("Shop.tidy:40"))));
          chunk.event("jloupe.GcPause", (time + 10) * kMillisecond, varint(240 * kMillisecond));
          wait("Shop.parse:5", blocked);
          break;
        case 4: wait("Shop.loop:50;SafepointSynchronize::block", blocked); break;
        case 5: wait("Shop.sum:60", "STATE_WAITING_FOR_CPU"); break;
        default: break;
      }
      chunk.add({.id = id, .start = time, .length = is_slow ? 250.0 : 10.0});
      time += is_slow ? 260 : 11;
    }
    return chunk.end();
  }
};

TEST_F(SpansInFiles, CountsAreExactAndPercentilesWithinTwoPercentThoughNoSpanWasKept) {
  SpanChunk chunk;
  std::mt19937 random(7);
  std::vector<double> lengths;
  for (std::uint64_t i = 1; i <= 20'000; ++i) {
    lengths.push_back(0.001 * std::pow(10.0, static_cast<double>(random() % 6000) / 1000));
    chunk.add({.length = lengths.back(), .is_kept = false});
    if (i % 3000 == 0) chunk.count(i);
  }
  chunk.add({.length = 1, .kind = "opentelemetry", .is_kept = false});
  write("profile.jfr", chunk.end());
  std::ranges::sort(lengths);

  const nlohmann::json rows = report("--view spans").at("rows");
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].at("count"), 20'000);
  EXPECT_EQ(rows[1].at("count"), 1);
  EXPECT_EQ(rows[1].at("p99"), kMillisecond);
  for (const auto& [name, rank] : {std::pair{"p50", 10'000}, {"p90", 18'000}, {"p99", 19'800}})
    EXPECT_NEAR(millisIn(rows[0].at(name)) / lengths[rank - 1], 1, 0.02) << name;
  EXPECT_NEAR(millisIn(rows[0].at("max")), lengths.back(), 1e-5);
  EXPECT_THAT(shell("jloupe report").out,
              AllOf(HasSubstr("GET /orders (request)"), HasSubstr("Only spans were recorded")));
}

TEST_F(SpansInFiles, TheExtraTimeOfSlowSpansIsSplitByCauseWithTheUsersLine) {
  write("profile.jfr", slowService(true));
  const nlohmann::json summary = report("--slower-than p99");
  const nlohmann::json& slow = summary.at("slow").at(0);
  EXPECT_EQ(slow.at("slow").at("count"), 60);
  EXPECT_EQ(slow.at("normal").at("count"), 5940);
  EXPECT_NEAR(millisIn(slow.at("extra")), 240, 4);
  EXPECT_NEAR(millisIn(slow.at("rest").at("extra")), 0, 4);
  EXPECT_THAT(causesIn(summary),
              UnorderedElementsAre("cpu 40 Shop.price:10", "lock 40 Shop.reserve:20",
                                   "io 40 Shop.fetch:30", "gc 40 Shop.tidy:40",
                                   "safepoint 40 Shop.loop:50", "runnable 40 Shop.sum:60"));
  EXPECT_EQ(millisIn(summary.at("total")), 60 * 10 + 10 * 240);

  const std::string text = shell("jloupe report --slower-than 100ms").out;
  EXPECT_THAT(text, AllOf(HasSubstr("GET /orders: 60 of 6000 took over 100 ms"),
                          ContainsRegex("\\+40 ms +17% +in a lock +Shop.reserve:20")));
  EXPECT_LE(std::ranges::count(text, '\n'), 23) << text;

  // A span that ends in the range counts with all its samples.
  const nlohmann::json part = report("--slower-than 100ms --from 1.3s --to 1.4s");
  EXPECT_EQ(part.at("slow").at(0).at("slow").at("count"), 1);
  EXPECT_THAT(causesIn(part), Contains("lock 240 Shop.reserve:20"));
}

TEST_F(SpansInFiles, WithoutWallSamplesNoWaitIsGuessed) {
  write("profile.jfr", slowService(false));
  const nlohmann::json summary = report("--slower-than p99");
  EXPECT_THAT(causesIn(summary),
              UnorderedElementsAre("cpu 40 Shop.price:10", "lock 40 Shop.reserve:20",
                                   "gc 40 Shop.tidy:40"));
  EXPECT_NEAR(millisIn(summary.at("slow").at(0).at("rest").at("extra")), 120, 4);
  EXPECT_THAT(shell("jloupe report --slower-than p99").out,
              HasSubstr("Only wall samples show I/O"));
}

TEST_F(SpansInFiles, ASlowTailIsAFindingWhoseCommandExplainsIt) {
  write("profile.jfr", slowService(true));
  const nlohmann::json findings = report("--view findings").at("findings");
  const auto tail =
      std::ranges::find(findings, "slow-tail", [](auto& each) { return each.at("code"); });
  ASSERT_NE(tail, findings.end());
  EXPECT_NEAR(tail->at("share").get<double>(), 60.0 * 240 / (60 * 250 + 5940 * 10), 0.01);
  EXPECT_THAT(tail->at("message").get<std::string>(),
              AllOf(HasSubstr("17% in I/O (Shop.fetch:30)"),
                    HasSubstr("17% in a GC pause (Shop.tidy:40)")));
  EXPECT_THAT(shell(tail->at("command")).out, HasSubstr("60 of 6000 took over"));

  SpanChunk rare;
  for (std::uint64_t id = 1; id <= 10'000; ++id)
    rare.add({.length = id % 1000 == 0 ? 50 : 0.1 + 0.001 * static_cast<double>(id % 500),
              .is_kept = false});
  write("rare.jfr", rare.end());
  EXPECT_THAT(
      report("rare.jfr --view findings").at("findings").at(0).at("message").get<std::string>(),
      AllOf(HasSubstr("the slowest 10 took"), HasSubstr("do not show why")));

  SpanChunk even;
  for (std::uint64_t id = 1; id <= 1000; ++id)
    even.add({.id = id, .start = id, .length = 100 + static_cast<double>(id % 100)});
  write("even.jfr", even.end());
  EXPECT_THAT(report("even.jfr --view findings").at("findings"), IsEmpty());
}

TEST_F(SpansInFiles, MoreWorkOnABusyMachineIsNotBlamedOnTheMachine) {
  const auto adviceWith = [&](int cpu_samples) {
    SpanChunk chunk;
    chunk.setting("jdk.ExecutionSample", "event", "cpu")
        .setting("jdk.ExecutionSample", "wall", "10000000");
    for (std::uint64_t id = 1; id <= 1000; ++id) {
      const bool is_slow = id % 100 == 0;
      for (int i = 0; is_slow && i < cpu_samples; ++i) chunk.onCpu(id, id, "Shop.sum:1");
      if (is_slow) chunk.waiting(id, id, 200, "Shop.sum:1", "STATE_WAITING_FOR_CPU");
      chunk.add({.id = id, .start = id, .length = is_slow ? 200.0 + 10 * cpu_samples : 1});
    }
    write("profile.jfr", chunk.end());
    return report("--view findings").at("findings").at(0).at("advice").get<std::string>();
  };
  EXPECT_THAT(adviceWith(0), HasSubstr("more CPUs"));
  EXPECT_THAT(adviceWith(5), HasSubstr("more work"));
}

TEST_F(SpansInFiles, ASampleHasTheNamesAndLabelsOfAllSpansAroundItEvenFromALaterFile) {
  SpanChunk first({.jvm_start = 5});
  first.onCpu(2, 1, "Shop.query");
  first.onCpu(2, 2, "Shop.query");
  first.onCpu(1, 3, "Shop.serve");
  first.onCpu(0, 4, "Shop.idle");
  first.onCpu(9, 5, "Shop.lost");
  first.add({.id = 2,
             .start = 1,
             .length = 2,
             .name = "query",
             .parent = 1,
             .labels = {{"state", "x"}, {"db", "inner"}}});
  first.add({.id = 1, .length = 6, .name = "GET", .labels = {{"early", "yes"}}, .is_open = true});
  write("a.jfr", first.end(10));
  SpanChunk second({.start = 1'700'000'001 * kSecond, .jvm_start = 5});
  second.add({.id = 1, .length = 1500, .labels = {{"tenant", "a"}, {"db", "outer"}}});
  second.onCpu(0, 600, "Shop.idle");
  write("b.jfr", second.end(1000));
  // Another JVM has the same id for another span.
  SpanChunk other({.pid = 101, .jvm_start = 5});
  other.onCpu(1, 1, "Shop.other");
  other.add({.id = 1, .length = 5, .name = "other"});
  write("c.jfr", other.end(10));

  for (const auto& [filter, millis] :
       std::map<std::string, double>{{"--span 'GET /*'", 30},
                                     {"--span query", 20},
                                     {"--label tenant=a", 30},
                                     {"--label db=inner", 20},
                                     {"--label early=yes", 0},
                                     {"--label span.state=x", 20},
                                     {"--label span='(unknown span)'", 10},
                                     {"--label span=", 20},
                                     {"--slower-than 1s", 30},
                                     {"--slower-than 1s --span query", 0}}) {
    EXPECT_EQ(totalOf("a.jfr b.jfr c.jfr " + filter), millis) << filter;
    double of_threads = 0;
    const nlohmann::json threads = report("c.jfr b.jfr a.jfr --view threads " + filter);
    for (const nlohmann::json& row : threads.at("rows")) of_threads += millisIn(row.at("total"));
    EXPECT_EQ(of_threads, millis) << filter;
  }
  const nlohmann::json whole = report("a.jfr b.jfr --view spans").at("rows").at(0);
  EXPECT_EQ(whole.at("span"), "GET /orders");
  EXPECT_EQ(millisIn(whole.at("total")), 30);

  const nlohmann::json cut = report("a.jfr --view spans");
  EXPECT_EQ(cut.at("rows").size(), 1U);
  EXPECT_EQ(cut.at("open").at(0).at("span"), "GET");
  EXPECT_EQ(totalOf("a.jfr --slower-than 5ms"), 30);
}

TEST_F(SpansInFiles, EachNameHasItsOwnPercentileAndATimeIsExact) {
  SpanChunk chunk;
  for (std::uint64_t id = 1; id <= 200; ++id) {
    const double length = id <= 100 ? (id == 1 ? 9 : 1) : (id == 101 ? 100.2 : 99.9);
    chunk.onCpu(id, id, id == 1 || id == 101 ? "Shop.slow" : "Shop.quick");
    chunk.add({.id = id, .start = id, .length = length, .name = id <= 100 ? "short" : "long"});
  }
  write("profile.jfr", chunk.end());
  EXPECT_EQ(shell("jloupe convert profile.jfr -o - --slower-than p99 --span short").out,
            "Shop.slow 1\n");
  // 99.9 ms and 100.2 ms share a bucket.
  EXPECT_EQ(shell("jloupe convert profile.jfr -o - --slower-than 100ms").out, "Shop.slow 1\n");
  EXPECT_EQ(report("--slower-than 100ms").at("slow").at(0).at("slow").at("count"), 1);
  EXPECT_EQ(totalOf("--slower-than p99"), 10);
  EXPECT_THAT(shell("jloupe report --view tree --slower-than 1s").err,
              HasSubstr("The longest took 100 ms"));
  EXPECT_THAT(shell("jloupe report --view tree --span shrot").err,
              HasSubstr("such as short, long"));
}

TEST_F(SpansInFiles, ByLabelOnlyDrawnSpansCountAndEachForThoseItStandsFor) {
  SpanChunk chunk;
  for (std::uint64_t id = 1; id <= 1000; ++id) {
    const bool is_slow = id > 980;
    // Spans that are kept only for a sample would make tenant a seem larger.
    chunk.add({.id = id,
               .start = id,
               .length = is_slow ? 50.0 : 1.0,
               .labels = {{"tenant", is_slow ? "b" : "a"}},
               .is_kept = is_slow || id % 10 < 2,
               .is_drawn = is_slow || id % 10 == 0,
               .drawn_from = 10});
  }
  write("profile.jfr", chunk.end());
  const nlohmann::json rows = report("--view spans --by tenant").at("rows");
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].at("value"), "b");
  EXPECT_EQ(rows[0].at("count"), 20);
  EXPECT_EQ(rows[1].at("count"), 980);
  EXPECT_EQ(rows[1].at("estimated"), true);
  EXPECT_EQ(report("--view spans --label tenant=a").at("rows").at(0).at("count"), 980);
  EXPECT_EQ(report("--view spans").at("rows").at(0).at("estimated"), false);
  EXPECT_THAT(shell("jloupe report --view spans --to 500ms").out, HasSubstr("~490"));
  EXPECT_THAT(shell("jloupe report --view spans --by tennant").err, HasSubstr("tenant"));
}

TEST_F(SpansInFiles, WorkOnAnotherThreadIsNoPartOfTheWaitAndOtlpLinksIt) {
  const std::string trace = "000102030405060708090a0b0c0d0eff";
  SpanChunk chunk;
  chunk.setting("jdk.ExecutionSample", "event", "cpu")
      .setting("jdk.ExecutionSample", "wall", "10000000");
  chunk.waiting(0xab, 0, 100, "Shop.serve:1", "STATE_PARKED");
  for (int time = 0; time < 100; time += 10) chunk.onCpu(7, time, "Shop.help:2", 2);
  chunk.onCpu(0, 200, "Shop.idle");
  chunk.add({.id = 7, .length = 95, .name = "help", .parent = 0xab, .kind = "api", .thread = 2});
  chunk.add({.id = 0xab, .length = 100, .kind = "opentelemetry", .trace = trace});
  write("profile.jfr", chunk.end());
  const nlohmann::json summary = report("--span 'GET*' --slower-than 50ms");
  EXPECT_THAT(causesIn(summary), ElementsAre("wait 100 Shop.serve:1"));
  EXPECT_EQ(summary.at("slow").at(0).at("beside").at("method"), "Shop.help");

  // The numbers are those of opentelemetry-proto's profiles.proto.
  const std::string otlp = shell("jloupe convert profile.jfr -e cpu --format otlp -o -").out;
  const auto fieldsOf = [](const std::string& message, std::uint32_t number) {
    std::vector<std::string> fields;
    for (protozero::pbf_reader reader(message); reader.next(number);)
      fields.push_back(reader.get_bytes());
    return fields;
  };
  const std::vector<std::string> links = fieldsOf(fieldsOf(otlp, 2).at(0), 4);
  ASSERT_EQ(links.size(), 2U);
  EXPECT_THAT(fieldsOf(links[1], 1),
              ElementsAre(std::string("\0\1\2\3\4\5\6\7\10\11\12\13\14\15\16\377", 16)));
  EXPECT_THAT(fieldsOf(links[1], 2), ElementsAre(std::string(7, '\0') + "\xab"));
  std::map<std::int32_t, std::int64_t> by_link;
  for (const std::string& sample :
       fieldsOf(fieldsOf(fieldsOf(fieldsOf(otlp, 1).at(0), 2).at(0), 2).at(0), 2)) {
    protozero::pbf_reader reader(sample);
    protozero::pbf_reader values(sample);
    ASSERT_TRUE(values.next(4));
    by_link[reader.next(3) ? reader.get_int32() : 0] += values.get_packed_int64().front();
  }
  EXPECT_THAT(by_link, ElementsAre(Pair(0, 1), Pair(1, 10)));  // Periods of 10 ms.
}

TEST_F(SpansInFiles, AsyncProfilersSpansGetTheSamplesOfTheirThreadAndTime) {
  SpanChunk chunk({.writer = Writer::AsyncProfiler});
  for (const int time : {5, 15, 25, 35, 45}) chunk.onCpu(0, time, "Shop.serve");
  chunk.onCpu(0, 25, "Shop.other", 2);
  chunk.event("jdk.MethodTrace", 20 * kMillisecond,
              varint(10 * kMillisecond) + chunk.worker(1) +
                  varint(chunk.stack(calls("Shop.serve;Shop.buy"))) + varint(0));
  chunk.event("profiler.Span", 10 * kMillisecond,
              varint(30 * kMillisecond) + chunk.worker(1) + utf8("order"));
  write("profile.jfr", chunk.end());
  ASSERT_EQ(shell("jloupe convert profile.jfr -o copy.jfr").status, 0);
  for (const std::string file : {"profile.jfr", "copy.jfr"}) {
    EXPECT_EQ(totalOf(file + " --span order"), 30);
    EXPECT_EQ(totalOf(file + " --span Shop.buy"), 10);
    EXPECT_THAT(codesOf(report(file + " --view spans").at("warnings")), Contains("partial-spans"));
  }
}

TEST_F(SpansInFiles, ConvertingKeepsThemAndAFilteredCopySaysWhatItLacks) {
  write("profile.jfr", slowService(true));
  ASSERT_EQ(shell("jloupe convert profile.jfr -o copy.jfr && jloupe convert profile.jfr "
                  "--slower-than p99 -o slow.jfr")
                .status,
            0);
  const nlohmann::json original = report("--view spans --slower-than p99");
  for (const std::string files : {"copy.jfr", "copy.jfr slow.jfr profile.jfr"}) {
    const nlohmann::json copy = report(files + " --view spans --slower-than p99");
    EXPECT_EQ(copy.at("rows"), original.at("rows")) << files;
    EXPECT_EQ(copy.at("slow"), original.at("slow")) << files;
  }
  const nlohmann::json slow = report("slow.jfr --view spans");
  EXPECT_EQ(slow.at("total"), original.at("total"));
  EXPECT_THAT(codesOf(slow.at("warnings")), Contains("filtered-spans"));
}

TEST_F(SpansInFiles, DiffMarksOnlyThePercentilesThatChangedBeyondChance) {
  const auto writeRun = [&](const std::string& name, double tail, int spans) {
    SpanChunk chunk({.pid = 100 + files().size()});
    chunk.onCpu(0, 1, "Shop.serve");
    for (int i = 0; i < spans; ++i)
      chunk.add({.length = i % 20 == 0 ? tail : 10 + i % 3, .is_kept = false});
    write(name, chunk.end());
  };
  writeRun("base.jfr", 100, 2000);
  writeRun("new.jfr", 200, 2000);
  writeRun("few.jfr", 200, 40);
  const auto diff = [&](const std::string& file) {
    return nlohmann::json::parse(shell("jloupe diff --json --base base.jfr --new " + file).out)
        .at("spans")
        .at(0);
  };
  const nlohmann::json row = diff("new.jfr");
  EXPECT_EQ(row.at("p50").at("significant"), false);
  EXPECT_EQ(row.at("p99").at("significant"), true);
  EXPECT_NEAR(millisIn(row.at("p99").at("new")), 200, 4);
  EXPECT_EQ(diff("few.jfr").at("p99").at("significant"), false);
  EXPECT_THAT(shell("jloupe diff --base base.jfr --new new.jfr").out,
              HasSubstr("more  p99 of GET /orders"));
}

TEST_F(SpansInFiles, LossesAreSaidAndBadInputIsRefused) {
  SpanChunk chunk;
  chunk.onCpu(1, 1, "Shop.serve");
  chunk.add({.id = 1, .length = 5, .name = "\x1b[31ma", .parent = 2});
  chunk.add({.id = 2, .length = 5, .name = "b", .parent = 1});
  for (std::uint64_t id = 3; id < 1000; ++id) chunk.add({.id = id, .length = 1, .parent = id + 1});
  chunk.event("jloupe.DroppedSpans", 0, utf8("too deep") + varint(12) + varint(0));
  write("profile.jfr", chunk.end());
  EXPECT_THAT(shell("jloupe report --view spans --slower-than 1ms").out,
              AllOf(HasSubstr("lack 12 spans (too deep)"), HasSubstr("\\x1b[31ma"),
                    Not(HasSubstr("\x1b"))));

  for (const std::string bad : {"99", "p0", "p100", "pnan", "soon"}) {
    EXPECT_THAT(shell("jloupe report --slower-than " + bad).err,
                HasSubstr("a time or a percentile"))
        << bad;
  }
  write("plain.jfr", Chunk().sample(kSecond, "main", "App.main").finish());
  for (const std::string options : {"--view spans", "--span x", "--slower-than p99"}) {
    const Outcome outcome = shell("jloupe report plain.jfr " + options);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("-e requests")) << options;
  }
}

}  // namespace
}  // namespace jloupe::tool
