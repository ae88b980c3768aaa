// JFR events of any type: the events view, -e TYPE, and what the JDK measures of the CPU.

#include <bit>
#include <nlohmann/json.hpp>

#include "tool/cli/merged_profile.h"
#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

using nlohmann::json;

std::string floatBytes(float number) {
  std::string bytes;
  for (int shift = 24; shift >= 0; shift -= 8) {
    bytes += static_cast<char>(std::bit_cast<std::uint32_t>(number) >> shift);
  }
  return bytes;
}

// A tick is a microsecond.
ChunkShape shapeWithOtherEvents(std::uint64_t pid = 100) {
  const std::string time = "@long startTime";
  const std::string duration = "~long duration";
  const std::string thread = "&java.lang.Thread eventThread";
  const std::string trace = "&jdk.types.StackTrace stackTrace";
  return {.writer = Writer::Jdk,
          .pid = pid,
          .ticks_per_second = 1'000'000,
          .more_types = {
              {"jdk.jfr.DataAmount", "java.lang.String value"},
              {"jdk.jfr.Unsigned", "java.lang.String value"},
              {"jdk.types.VMOperationType", "java.lang.String type"},
              {"shop.Box", "int width", "java.lang.String note"},
              {"shop.Loop", "shop.Loop left", "shop.Loop right"},
              {"shop.Endless", time, "shop.Loop loop"},
              {"jdk.SocketRead", time, duration, thread, trace, "java.lang.String host",
               "long bytesRead:jdk.jfr.DataAmount=BYTES"},
              {"shop.Order", time, duration, thread, trace, "int number", "int state"},
              {"cpu", time, duration, thread, trace},
              {"shop.All", time, "int debt", "int id:jdk.jfr.Unsigned=", "long missing",
               "float share", "float broken", "boolean paid",
               "long wait:jdk.jfr.Timespan=MILLISECONDS", "~long held", "&java.lang.Class type",
               "&java.lang.Thread owner", "java.lang.String nothing", "shop.Box box", "[int sizes"},
              {"jdk.InitialSystemProperty", time, "java.lang.String key", "java.lang.String value"},
              {"jdk.CPULoad", time, "float jvmUser", "float jvmSystem", "float machineTotal"},
              {"jdk.ThreadCPULoad", time, thread, "float user", "float system"},
              {"jdk.GCCPUTime", time, "long userTime", "long systemTime"},
              {"jdk.GCPhasePause", time, duration},
              {"jdk.ExecuteVMOperation", time, duration, "&jdk.types.VMOperationType operation"}}};
}

class OtherEventsOf : public InFolder {
 protected:
  void addRead(Chunk& chunk, std::uint64_t second, std::uint64_t millis, const char* thread,
               const char* caller, const char* host, std::uint64_t bytes) {
    const std::uint64_t stack =
        chunk.stack(calls(std::string("App.main:3;") + caller + ";java.net.Socket.read:9"));
    chunk.event("jdk.SocketRead", second * kSecond,
                varint(1000 * millis) + varint(chunk.thread(thread)) + varint(stack) + utf8(host) +
                    varint(bytes));
  }

  void addOrder(Chunk& chunk, std::uint64_t number, std::uint64_t millis = 0) {
    chunk.event("shop.Order", kSecond,
                varint(1000 * millis) + varint(chunk.thread("main")) +
                    varint(chunk.stack(calls("App.order:5"))) + varint(number) +
                    varint(number % 2));
  }

  void writeReads(const std::string& name, std::uint64_t pid = 100,
                  const char* threshold = "20 ms") {
    Chunk chunk(shapeWithOtherEvents(pid));
    chunk.setting("jdk.SocketRead", "threshold", threshold)
        .setting("jdk.SocketRead", "enabled", "true")
        .sample(0, "main", "App.main")
        .event("other.Epoch", kSecond, varint(77));
    addRead(chunk, 0, 30, "main", "App.query:7", "db", 100);
    addRead(chunk, 2, 40, "pool", "App.query:7", "db", 200);
    addRead(chunk, 3, 25, "pool", "App.fetch:8", "cache", 5);
    write(name, chunk.finish());
  }

  json report(const std::string& arguments) {
    const Outcome outcome = shell("jloupe report --json " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out);
  }

  // Those members of each row, as "a 1;b 2;".
  static std::string cells(const json& rows, const std::vector<std::string>& members) {
    std::string text;
    for (const json& row : rows) {
      for (const std::string& member : members) {
        const json& cell = row.at(member);
        text += (cell.is_string() ? cell.get<std::string>() : cell.dump()) + " ";
      }
      text.back() = ';';
    }
    return text;
  }

  std::string types(const std::string& arguments) {
    return cells(report("--view events " + arguments).at("rows"), {"type", "count", "duration"});
  }

  std::string labels(const std::string& arguments) {
    return cells(report("--view labels " + arguments).at("rows"), {"value", "total", "samples"});
  }

  std::string codes(const std::string& arguments) {
    return cells(report(arguments).at("warnings"), {"code"});
  }

  void save() { write("profile.jfr", chunk_.finish()); }

  Chunk chunk_{shapeWithOtherEvents()};
};

TEST_F(OtherEventsOf, EveryTypeIsCountedAndTimed) {
  writeReads("profile.jfr");
  EXPECT_EQ(types(""),
            "jdk.SocketRead 3 95000000;jdk.ActiveSetting 2 0;jdk.ExecutionSample 1 0;"
            "jdk.JVMInformation 1 0;other.Epoch 1 0;");
  writeReads("other.jfr", 101);
  EXPECT_EQ(types("profile.jfr other.jfr --top 1"), "jdk.SocketRead 6 190000000;");
  EXPECT_THAT(shell("jloupe report --view events").out,
              StartsWith("     Count   Duration   Longest  Type\n"
                         "         3      95 ms     40 ms  jdk.SocketRead (threshold 20 ms)\n"));
  EXPECT_THAT(shell("jloupe report --view events --top 1").out,
              HasSubstr("\nWith stacks: jdk.SocketRead\n"));
}

TEST_F(OtherEventsOf, TheViewFiltersByTypeThreadProcessAndTime) {
  writeReads("profile.jfr");
  EXPECT_EQ(types("--thread pool"), "jdk.SocketRead 2 65000000;");
  EXPECT_EQ(types("--type 'Socket*' --type 'other.*' --to 1500ms"),
            "jdk.SocketRead 1 30000000;other.Epoch 1 0;");
  EXPECT_EQ(types("--process 100"), types(""));
  EXPECT_EQ(types("--process 101"), "");
  EXPECT_EQ(cells(report("--view events --type SocketRead --from 1s").at("events"),
                  {"time", "duration", "thread", "stack"}),
            R"(2000000000 40000000 pool ["App.main","App.query","java.net.Socket.read"];)"
            R"(3000000000 25000000 pool ["App.main","App.fetch","java.net.Socket.read"];)");
}

TEST_F(OtherEventsOf, TheViewSumsByAFieldOrTheThread) {
  writeReads("profile.jfr");
  const auto by = [&](const std::string& arguments) {
    return cells(report("--view events --keep-arguments --by " + arguments).at("rows"),
                 {"value", "count", "duration", "longest", "bytes"});
  };
  EXPECT_EQ(
      by("host"),
      R"(db 2 70000000 40000000 {"bytesRead":300};cache 1 25000000 25000000 {"bytesRead":5};)");
  EXPECT_EQ(by("host --thread main"), R"(db 1 30000000 30000000 {"bytesRead":100};)");
  EXPECT_EQ(by("thread --type SocketRead --top 1"),
            R"(pool 2 65000000 40000000 {"bytesRead":205};)");
  EXPECT_EQ(by("bytesRead --top 1"), "200 1 40000000 40000000 {};");
  EXPECT_THAT(
      shell("jloupe report --view events --keep-arguments --by host").out,
      HasSubstr("   Longest  bytesRead  host\n         2      70 ms     40 ms      300 B  db\n"));
}

TEST_F(OtherEventsOf, WhatCannotBeAnsweredIsRefusedWithTheChoices) {
  writeReads("profile.jfr");
  EXPECT_THAT(shell("jloupe report --view events --include 'App.*'"),
              FieldsAre(2, "", HasSubstr("--thread")));
  EXPECT_THAT(shell("jloupe report --type SocketRead"),
              FieldsAre(2, "", HasSubstr("--view events")));
  EXPECT_THAT(shell("jloupe report --view events --type SocketRead --by hots"),
              FieldsAre(1, "", HasSubstr("bytesRead, host")));
  EXPECT_THAT(
      shell("jloupe report -e other.Epoch"),
      FieldsAre(1, "", HasSubstr("-e: cpu, jdk.SocketRead. `jloupe report --view events`")));
}

TEST_F(OtherEventsOf, TheSummaryMentionsTypesWithoutStacks) {
  chunk_.sample(0, "main", "App.main")
      .event("jdk.ThreadSleep", 0, varint(5) + varint(chunk_.thread("main")));
  save();
  EXPECT_THAT(shell("jloupe report").out, HasSubstr("Other JFR events: see --view events"));
}

TEST_F(OtherEventsOf, FieldsOfEveryKindKeepTheirValues) {
  const std::uint64_t name = chunk_.constant("jdk.types.Symbol", utf8("[Ljava/lang/String;"));
  chunk_.event("shop.All", 0,
               varint(0xfffffffb) + varint(0xfffffffb) + varint(std::uint64_t{1} << 63) +
                   floatBytes(0.1F) + floatBytes(NAN) + varint(1) + varint(1500) + varint(7) +
                   varint(chunk_.constant("java.lang.Class", varint(name))) +
                   varint(chunk_.thread("pool")) + varint(0) + varint(3) + utf8("a\x1b[2J") +
                   varint(2) + varint(8) + varint(9));
  save();
  const std::string arguments = "--view events --type shop.All --keep-arguments";
  EXPECT_EQ(report(arguments).at("events").at(0).at("fields"), json::parse(R"json({
    "debt": -5, "id": 4294967291, "missing": null, "share": 0.1, "broken": null, "paid": true,
    "wait": 1500000000, "held": 7000, "type": "java.lang.String[]", "owner": "pool",
    "nothing": null, "box.width": 3, "box.note": "a\u001b[2J", "sizes": "(2 elements)"})json"));
  EXPECT_THAT(shell("jloupe report " + arguments).out,
              AllOf(HasSubstr("  wait = 1.50 s\n"), HasSubstr("  box.note = a\\x1b[2J\n")));
}

TEST_F(OtherEventsOf, ATypeThatHoldsItselfIsCorrupt) {
  chunk_.event("shop.Endless", 0);
  save();
  EXPECT_THAT(codes("--view events --type shop.Endless"), HasSubstr("corrupt-file"));
}

TEST_F(OtherEventsOf, TextThatMayBeSecretIsHiddenFromEveryOutputUntilItIsAskedFor) {
  addRead(chunk_, 0, 30, "main", "App.query:7", "hunter2", 1);
  chunk_.event("jdk.InitialSystemProperty", 0, utf8("password") + utf8("hunter2"))
      .event("jdk.InitialSystemProperty", 0, utf8("os.name") + utf8("Linux"))
      .event("jdk.InitialSystemProperty", 0, utf8("user") + utf8("Linux"));
  save();
  for (const std::string command :
       {"report --view events --type '*' --top 0", "report --view events --by value --json",
        "convert profile.jfr -e jdk.SocketRead --format pprof -o -",
        "convert profile.jfr -e jdk.SocketRead --format otlp -o -"}) {
    const Outcome hidden = shell("jloupe " + command + " | gzip -cdf");
    EXPECT_THAT(hidden.out + hidden.err,
                AllOf(Not(HasSubstr("hunter2")), HasSubstr("--keep-arguments")))
        << command;
    EXPECT_THAT(shell("jloupe " + command + " --keep-arguments | gzip -cdf").out,
                HasSubstr("hunter2"))
        << command;
  }
  EXPECT_EQ(cells(report("--view events --by value").at("rows"), {"value", "count"}),
            "*** 2;Linux 1;");
}

TEST_F(OtherEventsOf, AFieldThatIsNamedIsShownAndFiltered) {
  writeReads("profile.jfr");
  EXPECT_EQ(cells(report("--view events --by host").at("rows"), {"value", "count"}),
            "db 2;cache 1;");
  EXPECT_EQ(labels("-e jdk.SocketRead --by host"), "db 70000000 2;cache 25000000 1;");
  EXPECT_EQ(report("-e jdk.SocketRead --label host=db").at("samples"), 2);
  EXPECT_THAT(shell("jloupe convert profile.jfr -e jdk.SocketRead --label host=cache -o out.jfr && "
                    "jloupe report out.jfr --view events --by host")
                  .out,
              AllOf(HasSubstr("***"), Not(HasSubstr("cache"))));
}

TEST_F(OtherEventsOf, ATypeIsNamedThoughItsFirstEventHasNoStack) {
  chunk_.event("shop.Order", 0,
               varint(0) + varint(chunk_.thread("main")) + varint(0) + varint(1) + varint(1));
  addOrder(chunk_, 2);
  save();
  EXPECT_EQ(report("").at("event_types"), json::array({"shop.Order"}));
}

TEST_F(OtherEventsOf, ATypeWithStacksIsAnEventWithItsFieldsAsLabels) {
  writeReads("profile.jfr");
  const json summary = report("-e jdk.SocketRead --label host=db");
  EXPECT_EQ(cells(summary.at("lines"), {"method", "line", "self"}), "App.query 7 70000000;");
  EXPECT_EQ(shell("jloupe convert profile.jfr -e jdk.SocketRead --thread pool -o - | sort").out,
            "App.main;App.fetch;java.net.Socket.read 25000\n"
            "App.main;App.query;java.net.Socket.read 40000\n");
  EXPECT_EQ(shell("jloupe convert profile.jfr -e jdk.SocketRead --thread pool -o pool.jfr").status,
            0);
  EXPECT_EQ(types("pool.jfr --type SocketRead"), "jdk.SocketRead 2 65000000;");
  for (const char* view : {"summary", "methods", "lines", "tree", "callers", "threads", "labels",
                           "samples", "quality"}) {
    EXPECT_THAT(shell(std::string("jloupe report -e jdk.SocketRead --view ") + view).out,
                HasSubstr("95 ms in 3 jdk.SocketRead events (threshold 20 ms)"))
        << view;
  }
}

TEST_F(OtherEventsOf, EventsAreCountedUntilOneHasADuration) {
  for (const std::uint64_t number : {1, 2, 3}) addOrder(chunk_, number);
  save();
  EXPECT_EQ(report("-e shop.Order").at("unit"), "events");
  EXPECT_EQ(labels("-e shop.Order --by field.state"), "1 2 2;0 1 1;");

  Chunk later(shapeWithOtherEvents(101));
  addOrder(later, 2, 8);
  write("timed.jfr", later.finish());
  EXPECT_EQ(labels("profile.jfr timed.jfr -e shop.Order --by field.state"), "0 8000000 2;1 0 2;");
}

TEST_F(OtherEventsOf, OnlyWhatIsAskedForIsDecodedAndNoTypeJoinsTheSamplesOfItsName) {
  addOrder(chunk_, 1);
  chunk_.sample(0, "main", "App.main")
      .event("cpu", 0,
             varint(5) + varint(chunk_.thread("main")) + varint(chunk_.stack(calls("A.b"))));
  save();
  const Profile plain = load(read("profile.jfr"));
  EXPECT_THAT(plain.tracks, SizeIs(1));
  EXPECT_THAT(plain.other_events.events, IsEmpty());
  EXPECT_EQ(report("-e cpu").at("samples"), 1);
  EXPECT_THAT(shell("jloupe report").out, HasSubstr("Also -e shop.Order: see --view events"));
}

TEST_F(OtherEventsOf, APageDropsAWholeLabelThatHasTooManyValues) {
  for (std::uint64_t number = 0; number < 10'005; ++number) addOrder(chunk_, number);
  save();
  const auto samplesWith = [&](const char* key, const char* value, Detail detail) {
    const Profile profile = loadMerged(std::vector{path("profile.jfr")}, {},
                                       {.event = "shop.Order"}, {.detail = detail});
    return Selection(profile, {.event = "shop.Order", .labels = {{key, {value}}}}).total().samples;
  };
  EXPECT_EQ(samplesWith("number", "*", Detail::Timeline), 0);
  EXPECT_EQ(samplesWith("field.state", "1", Detail::Timeline), 5002);
  EXPECT_EQ(samplesWith("number", "*", Detail::Stacks), 10'005);
}

TEST_F(OtherEventsOf, LimitsAreThoseThatHeldWhileTheTypeWasOn) {
  addOrder(chunk_, 1);
  addRead(chunk_, 0, 30, "main", "App.query:7", "db", 1);
  chunk_.event("jdk.GCPhasePause", 0, varint(5))
      .setting("jdk.SocketRead", "enabled", "true")
      .setting("jdk.SocketRead", "threshold", "0 ms")
      .setting("jdk.SocketRead", "throttle", "100/s")
      .setting("shop.Order", "threshold", "0 ns")
      .setting("shop.Order", "enabled", "true")
      .setting("shop.Order", "threshold", "20 ms")
      .setting("shop.Order", "enabled", "false");
  save();
  EXPECT_EQ(cells(report("--view events --type '*Read' --type Order --type 'GC*'").at("rows"),
                  {"type", "threshold", "throttle", "complete"}),
            "jdk.GCPhasePause null null null;jdk.SocketRead null 100/s false;"
            "shop.Order null null true;");
  EXPECT_EQ(codes("-e jdk.SocketRead --view tree"), "partial-events;");
  EXPECT_EQ(codes("-e shop.Order --view tree"), "");
}

TEST_F(OtherEventsOf, ADiffComparesATypeAndNoticesDifferentLimits) {
  writeReads("base.jfr");
  writeReads("new.jfr", 101, "1 ms");
  const Outcome outcome = shell("jloupe diff -e jdk.SocketRead --base base.jfr --new new.jfr");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("1 run with 3 events"), HasSubstr("App.query")));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("no totals"), HasSubstr("the same threshold")));
}

TEST_F(OtherEventsOf, LoadIsAveragedOverTimeWithoutTheFirstReading) {
  const auto load = [&](std::uint64_t second, float user, float machine) {
    chunk_.event("jdk.CPULoad", second * kSecond,
                 floatBytes(user) + floatBytes(0.125F) + floatBytes(machine));
  };
  load(0, 0.875F, 1);
  load(1, 0.625F, 1);
  load(4, 0.125F, 0.5F);
  load(5, -1, 0);
  for (const float user : {0.5F, 0.25F}) {
    chunk_.event("jdk.ThreadCPULoad", kSecond,
                 varint(chunk_.thread("main")) + floatBytes(user) + floatBytes(0.125F));
  }
  chunk_.sample(0, "main", "App.main")
      .event("jdk.GCCPUTime", kSecond, varint(30 * kMillisecond) + varint(10 * kMillisecond));
  save();
  const json cpu = report("--view cpu");
  EXPECT_EQ(cpu.at("load"), json::parse(R"({"duration": 4000000000, "user": 0.25, "system": 0.125,
                                            "highest": 0.75, "machine": 0.625})"));
  EXPECT_EQ(report("--view cpu --from 2s").at("load").at("highest"), 0.25);
  EXPECT_EQ(cells(cpu.at("thread_loads"), {"thread", "readings", "highest", "last"}),
            "main 2 0.625 0.375;");
  EXPECT_EQ(cpu.at("gc_cpu"), json::parse(R"({"pauses": 1, "time": 40000000})"));
  EXPECT_EQ(cpu.at("roles").at("gc"), nullptr);
  EXPECT_THAT(shell("jloupe report --view cpu").out, HasSubstr("0.040  gc, in its pauses only\n"));
  EXPECT_THAT(shell("jloupe report").out,
              AllOf(HasSubstr("CPU load: JVM 37.5% of all CPUs, at most 75.0%; machine 62.5%\n"),
                    HasSubstr("GC CPU: 40 ms in 1 pause"), Not(HasSubstr("time of gc"))));
}

TEST_F(OtherEventsOf, TheSummaryHasPausePercentilesAndVmOperations) {
  for (std::uint64_t millis = 200; millis > 0; --millis) {
    chunk_.event("jdk.GCPhasePause", millis * kSecond, varint(1000 * millis));
  }
  for (const auto& [name, millis] : {std::pair("Dump", 15), {"Collect", 30}, {"Dump", 20}}) {
    chunk_.event(
        "jdk.ExecuteVMOperation", 0,
        varint(1000 * millis) + varint(chunk_.constant("jdk.types.VMOperationType", utf8(name))));
  }
  chunk_.setting("jdk.ExecuteVMOperation", "threshold", "10 ms");
  save();
  EXPECT_THAT(shell("jloupe report | tr -s '\\n ' ' '").out,
              AllOf(HasSubstr("p50 100 ms, p90 180 ms, p99 198 ms"),
                    HasSubstr("VM operations: 3 (threshold 10 ms), together 65 ms, of which Dump "
                              "35 ms")));
  EXPECT_EQ(cells(report("").at("cpu").at("vm_operations"), {"operation", "count", "longest"}),
            "Dump 2 20000000;Collect 1 30000000;");
}

}  // namespace
}  // namespace jloupe::tool
