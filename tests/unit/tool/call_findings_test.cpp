#include <fmt/format.h>

#include <random>

#include "tool/analysis/findings/findings.h"
#include "unit/tool/made_profile.h"

namespace jloupe::tool {
namespace {

class CallFindings : public Test {
 protected:
  // As "regex-compile App.run:7 20%".
  std::vector<std::string> found(const Filter& filter = {}) {
    const Selection selection(profile_, filter);
    const UsersCode users(selection);
    std::vector<std::string> rows;
    for (const Finding& finding : findProblems(RuleInput(selection, users))) {
      const std::optional<Place>& place = finding.place;
      rows.push_back(fmt::format(
          "{} {} {:.0f}%", finding.code,
          place ? fmt::format("{}:{}", profile_.stacks[place->method], place->line) : "-",
          100 * finding.share()));
    }
    return rows;
  }

  void waitIn(const std::string& stack, int samples, const std::string& thread,
              ThreadState state = ThreadState::Parked) {
    profile_.add(stack, samples, {.event = kWallEvent, .thread = thread, .state = state});
  }

  static inline const std::string kCompile = "java.util.regex.Pattern.compile";
  MadeProfile profile_;
};

TEST_F(CallFindings, TheyRankByCostAndTheOutermostCallWins) {
  profile_.add("App.run:1", 500)
      .add("App.run:7;java.lang.String.matches;" + kCompile, 200)
      .add("App.run:9;ch.qos.logback.classic.Logger.info;" + kCompile, 300);
  EXPECT_THAT(found(), ElementsAre("logging App.run:9 30%", "regex-compile App.run:7 20%"));
  EXPECT_THAT(found({.exclude = {"Logger.info"}}), ElementsAre("regex-compile App.run:7 29%"));
  EXPECT_EQ(found({.exclude = {"Logger.*"}}), found());
  EXPECT_EQ(found({.hide = {"java.*", "ch.*"}}), found());
  EXPECT_THAT(found({.exclude = {"ch.*"}}), ElementsAre("regex-compile App.run:7 29%"));
}

TEST_F(CallFindings, SmallLinesOfAKindCountTogether) {
  profile_.add("App.run:1", 900).add("App.run:99;" + kCompile, 20);
  for (int line = 10; line < 18; ++line)
    profile_.add(fmt::format("App.run:{};{}", line, kCompile), 10);
  EXPECT_THAT(found(), ElementsAre("regex-compile App.run:99 10%"));
}

TEST_F(CallFindings, ChanceMakesNoneOfAShareThatIsHalfTheThreshold) {
  std::mt19937 random(1);
  int false_findings = 0;
  for (int round = 0; round < 600; ++round) {
    const int all = 20 << (round % 7);
    const int compiling = std::binomial_distribution(all, 0.015)(random);
    MadeProfile profile;
    profile.add("App.run:1", all - compiling).add("App.run:2;" + kCompile, compiling);
    const Selection selection(profile, {});
    const UsersCode users(selection);
    false_findings += static_cast<int>(findProblems(RuleInput(selection, users)).size());
  }
  EXPECT_EQ(false_findings, 0);
}

TEST_F(CallFindings, AnOwnExceptionsConstructorsAndAnOwnEqualsAreNotTheLineAtFault) {
  profile_
      .add(
          "App.run:3;Refusal.<init>:1;BaseException.<init>:2;java.lang.RuntimeException.<init>;"
          "java.lang.Throwable.<init>",
          100)
      .add("App.run:4;java.util.ArrayList.contains;Item.equals:8;Item.key:9", 300)
      .add("App.run:5;Order.<init>:6;java.lang.IllegalArgumentException.<init>", 200)
      .add("App.run:6;java.util.HashSet.contains;Item.equals:8", 400);
  EXPECT_THAT(found(), ElementsAre("linear-search App.run:4 30%", "exceptions Order.<init>:6 20%",
                                   "exceptions App.run:3 10%"));
}

TEST_F(CallFindings, WhatOnlyPassesThroughAFrameworkOrIsInsideALibraryIsNone) {
  const std::string invoke = "org.springframework.Handler.run;java.lang.reflect.Method.invoke;";
  profile_.add(invoke + "App.run:1", 100)
      .add(invoke + "org.hibernate.Session.flush", 100)
      .add("ch.qos.logback.classic.helpers.MDCInsertingServletFilter.doFilter;org.h2.Db.read", 100)
      .add("App.run:2;com.fasterxml.Reader.read;java.util.ArrayList.grow", 100)
      .add("App.run:3;java.lang.Integer.valueOf;java.lang.Integer.parseInt", 100);
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(CallFindings, AShareOfAllocationCountsOnlyIfMuchIsAllocated) {
  const std::string boxing = "App.run:2;java.lang.Long.valueOf";
  profile_.add(boxing, 100, {.event = kAllocEvent, .type = "java.lang.Long", .weight = 1 << 19});
  EXPECT_THAT(found(), IsEmpty());
  profile_.add(boxing, 2000, {.event = kAllocEvent, .type = "java.lang.Long", .weight = 1 << 19});
  EXPECT_THAT(found(), ElementsAre("boxing App.run:2 100%"));
}

TEST_F(CallFindings, AWaitIsAShareOfTheTimeOfThreadsThatAreNotIdle) {
  const std::string park = ";jdk.internal.misc.Unsafe.park";
  waitIn("java.util.concurrent.ThreadPoolExecutor.getTask" + park, 9000, "idle");
  waitIn(
      "org.eclipse.jetty.util.thread.ReservedThreadExecutor$ReservedThread.waitForTask;"
      "java.util.concurrent.Semaphore.tryAcquire" +
          park,
      9000, "reserved");
  waitIn("App.run:1;com.zaxxer.hikari.pool.HikariPool.getConnection" + park, 500, "a");
  waitIn("App.run:2", 300, "b", ThreadState::Blocked);
  waitIn("App.run:3;SafepointSynchronize::block", 200, "c", ThreadState::Blocked);
  EXPECT_THAT(found(),
              ElementsAre("pool-exhausted App.run:1 50%", "lock-contention App.run:2 30%"));
}

TEST_F(CallFindings, ASemaphoreIsAPoolUnlessAThreadWaitsThereForWork) {
  const std::string acquire =
      ";java.util.concurrent.Semaphore.acquire;jdk.internal.misc.Unsafe.park";
  waitIn("java.lang.Thread.run;App$$Lambda.run;App.work:1;App.next:2" + acquire, 900, "own");
  waitIn("java.lang.Thread.run;org.apache.spark.Cleaner.run" + acquire, 900, "library's");
  waitIn("App.main:3" + acquire, 900, "main");
  EXPECT_THAT(found(), IsEmpty());
  waitIn("java.util.concurrent.ThreadPoolExecutor.runWorker;App.task:4" + acquire, 500, "pooled");
  waitIn("java.lang.VirtualThread.run;App.call:5" + acquire, 300, "virtual");
  waitIn("java.lang.Thread.run;App.work:1;App.borrow:6" + acquire, 200, "lender");
  EXPECT_THAT(found(), ElementsAre("pool-exhausted App.task:4 50%", "pool-exhausted App.call:5 30%",
                                   "pool-exhausted App.borrow:6 20%"));
}

TEST_F(CallFindings, ALibrarysLockIsNamedAndGetsOtherAdvice) {
  waitIn("App.run:2;org.h2.Db.write;ObjectMonitor::enter", 300, "a", ThreadState::Blocked);
  waitIn("App.run:3;java.util.concurrent.locks.ReentrantLock.lock", 200, "b");
  const Selection selection(profile_, {});
  const UsersCode users(selection);
  const std::vector<Finding> findings = findProblems(RuleInput(selection, users));
  ASSERT_THAT(findings, SizeIs(2));
  EXPECT_THAT(findings[0].evidence, EndsWith("Most is in org.h2.Db.write."));
  EXPECT_THAT(findings[0].advice, HasSubstr("a library's"));
  EXPECT_THAT(findings[1].advice, HasSubstr("while you hold"));
}

TEST_F(CallFindings, AServersPoolIsExhaustedIfItIsNeverIdle) {
  const std::string worker = "java.util.concurrent.ThreadPoolExecutor.runWorker;";
  for (const char* thread : {"http-1", "http-2"}) {
    waitIn(worker + "sun.net.httpserver.ServerImpl$Exchange.run;App.work:9;java.lang.Thread.sleep",
           100, thread, ThreadState::Sleeping);
  }
  EXPECT_THAT(found(), ElementsAre("pool-exhausted App.work:9 100%"));
  waitIn(worker + "java.util.concurrent.ThreadPoolExecutor.getTask", 2, "http-1");
  EXPECT_THAT(found(), IsEmpty());
  EXPECT_THAT(found({.include = {"App.work"}}), IsEmpty());
  EXPECT_THAT(found({.threads = {"http-2"}}), IsEmpty());
  EXPECT_THAT(found({.states = {ThreadState::Sleeping}}), IsEmpty());
}

TEST_F(CallFindings, BusyWorkersAreAnExhaustedPoolOnlyIfMoreTasksAreDue) {
  const std::string worker = "java.util.concurrent.ThreadPoolExecutor.runWorker;";
  const std::string caller = "App.ask:5;java.util.concurrent.FutureTask.get";
  for (const char* thread : {"pool-1", "pool-2"})
    waitIn(worker + "App.work:9;java.lang.Thread.sleep", 100, thread, ThreadState::Sleeping);
  EXPECT_THAT(found(), IsEmpty());
  for (const char* thread : {"a", "b"}) waitIn(caller, 100, thread);
  EXPECT_THAT(found(), IsEmpty());
  waitIn(caller, 100, "c");
  EXPECT_THAT(found(), ElementsAre("pool-exhausted App.work:9 100%"));
  waitIn(worker + "java.util.concurrent.ThreadPoolExecutor.getTask", 30, "pool-1");
  EXPECT_THAT(found(), IsEmpty());
}

}  // namespace
}  // namespace jloupe::tool
