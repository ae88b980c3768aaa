#include "agent/sources/cpu/cpu_clocks.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <thread>

#include "agent/os/fault_guard.h"
#include "agent/os/threads.h"

namespace jloupe::agent {
namespace {

const VmLayout kLayout{};

TEST(ThreadNames, ANameThatHasSamplesIsKeptAndTheThreadGoesOnUnderANewId) {
  ThreadNames names(kLayout.thread);
  ThreadSlot slot{};
  names.add(currentThreadId(), slot);
  const ThreadId first = slot.id;
  slot.has_samples = true;
  names.setJavaName(slot, "pool-1", 9);  // The samples of its start-up belong to its first name.
  EXPECT_EQ(slot.id, first);

  names.setJavaName(slot, "unsampled", 9);
  names.setJavaName(slot, "request 2", 9);
  EXPECT_EQ(names.describe(first).name, "pool-1");
  EXPECT_EQ(names.describe(slot.id).name, "request 2");
  EXPECT_EQ(names.takeRetired(), std::vector{first});
}

TEST(ThreadNames, OnlyAThreadOfTheJvmThatJavaCannotSeeGetsItsRoleFromItsName) {
  std::jthread([] {
    pthread_setname_np(pthread_self(), "GC Thread#0");
    ThreadNames names(kLayout.thread);
    std::array<ThreadSlot, 3> slots{};
    for (ThreadSlot& slot : slots) names.add(currentThreadId(), slot);
    auto& [of_vm, of_java, of_library] = slots;
    of_vm.vm_thread = of_java.vm_thread = 1;
    names.setJavaName(of_java, "GC Thread#0", 9);
    EXPECT_EQ(names.describe(of_vm.id).role, ThreadRole::Gc);
    EXPECT_EQ(names.describe(of_java.id).role, ThreadRole::Application);
    EXPECT_EQ(names.describe(of_library.id).role, ThreadRole::Application);
  });
}

TEST(ShortThreads, TheirSamplesAddUpToTheirTimeHoweverOftenATickFindsThem) {
  using std::chrono::milliseconds;
  for (const int one_in : {2, 5, 20}) {
    ShortThreads ledger(milliseconds(10), milliseconds(4));
    std::int64_t intervals = 0;
    for (int thread = 1; thread <= 1000; ++thread) {
      const int sampled = !ledger.takeTurnToWait() && thread % one_in == 0 ? 1 : 0;
      intervals += sampled + ledger.settle(milliseconds(2), sampled);
    }
    EXPECT_NEAR(intervals, 200, 2) << one_in;
  }
}

TEST(ShortThreads, ALongerThreadIsNotBlamedForThem) {
  using std::chrono::milliseconds;
  ShortThreads ledger(milliseconds(10), milliseconds(4));
  for (int thread = 0; thread < 100; ++thread) EXPECT_EQ(ledger.settle(milliseconds(2), 0), 0);
  EXPECT_EQ(ledger.settle(milliseconds(50), 4), 0);
}

TEST(IntervalsOfSignal, JitterIsNotTakenForMissedSignalsWhateverThePhase) {
  constexpr Nanos kInterval(1000);
  for (int phase = -900; phase <= 900; phase += 10) {
    std::int64_t counted = 0;
    std::int64_t missed = 0;
    for (int signal = 1; signal <= 100; ++signal) {
      if (signal % 25 == 10) continue;  // Four signals fall in the kernel.
      const Nanos cpu_time = signal * kInterval + Nanos(phase + (signal % 2 == 0 ? 50 : -50));
      const std::int64_t intervals = intervalsOfSignal(cpu_time - counted * kInterval, kInterval);
      counted += intervals;
      missed += std::max<std::int64_t>(intervals - 1, 0);
    }
    EXPECT_NEAR(counted, 100, 1) << phase;
    EXPECT_NEAR(missed, 4, 2) << phase;
  }
}

TEST(ThreadSlots, AThreadIsFoundThoughAnotherHasTheSameGuess) {
  constexpr pid_t kFirst = 1000;
  constexpr pid_t kSecond = kFirst + (1 << 20);
  ThreadSlots slots;
  slots.assign(0, kFirst);
  slots.assign(1, kSecond);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(slots.find(kSecond), &slots[1]);
    EXPECT_EQ(slots.find(kFirst), &slots[0]);
  }
  slots[0].os_id = 0;
  EXPECT_EQ(slots.find(kFirst), nullptr);
}

std::ptrdiff_t countDescriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

class UnderEachClock : public testing::TestWithParam<ClockChoice> {};
INSTANTIATE_TEST_SUITE_P(, UnderEachClock,
                         testing::Values(ClockChoice::Random, ClockChoice::Perf,
                                         ClockChoice::Timer),
                         [](const auto& clock) { return nameOf(clock.param); });

TEST_P(UnderEachClock, ThreadsMayComeAndGoWhileItStopsAndNoDescriptorIsLeft) {
  foreign_code::noteStub("nep_invoker_blob");  // No guard is to be put into a sanitizer's library.
  installFaultGuard();
  LibraryTable libraries;
  Store store(1 << 20, 1 << 20);
  Warnings warnings;
  AgentOptions options;
  options.interval = std::chrono::milliseconds(1);
  options.clock = GetParam();
  const std::ptrdiff_t before = countDescriptors();

  StackTaker stacks(kLayout, libraries, store, options.max_depth);
  ThreadRegistry registry(options, kLayout.thread, warnings);
  CpuClocks clocks(options, kLayout.thread, registry, stacks, warnings, EventId{});
  registry.addListener(clocks);
  registry.start();
  clocks.start(false);
  std::vector<std::jthread> threads;
  for (int i = 0; i < 40; ++i) {
    threads.emplace_back([&] {
      registry.threadStarted();
      registry.setJavaName({currentThreadId(), "worker", 1});
      while (readClock(CLOCK_THREAD_CPUTIME_ID) < std::chrono::milliseconds(10)) {
      }
      registry.threadEnding();
    });
    registry.scanThreads();
    if (i == 19) threads.clear();
  }
  registry.stop();
  clocks.stop();
  threads.clear();
  EXPECT_EQ(countDescriptors(), before);

  Nanos on_workers{};
  store.current().samples.drain([&](const Sample& sample, auto) {
    if (registry.describe(sample.thread).name == "worker") on_workers += Nanos(sample.weight);
  });
  EXPECT_GT(on_workers, std::chrono::milliseconds(50));
}

}  // namespace
}  // namespace jloupe::agent
