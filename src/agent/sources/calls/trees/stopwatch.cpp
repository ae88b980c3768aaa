#include "agent/sources/calls/trees/stopwatch.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include "agent/arch/machine.h"
#include "agent/os/threads.h"

namespace jloupe::agent::stopwatch {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kShortestWait = 5us;

struct Scale {
  bool uses_tick_counter = false;
  double ticks_per_nano = 1;
  std::int64_t shortest_wait = kShortestWait.count();
  std::int64_t cost_of_cpu_clock = 0;
} scale;

struct Moment {
  std::int64_t ticks;
  Nanos time;
  std::int64_t reading_ticks;
};

// The quickest of several readings was not interrupted.
Moment readBeside(clockid_t clock) {
  Moment best{0, {}, INT64_MAX};
  for (int tries = 0; tries < 16; ++tries) {
    const std::int64_t before = now();
    const Nanos time = readClock(clock);
    const std::int64_t taken = now() - before;
    if (taken < best.reading_ticks) best = {before + taken / 2, time, taken};
  }
  return best;
}

std::int64_t cpuTicks(clockid_t clock) {
  return static_cast<std::int64_t>(static_cast<double>(readClock(clock).count()) *
                                   scale.ticks_per_nano);
}

std::int64_t offCpuTicks(const CallTree& tree, std::int64_t moment, std::int64_t cpu) {
  return moment - tree.cpu_read_at.get() - (cpu - tree.cpu_then.get());
}

void restartAt(CallTree& tree, std::int64_t moment, std::int64_t cpu) {
  tree.charged_until.set(moment);
  tree.cpu_read_at.set(moment);
  tree.cpu_then.set(cpu);
}

[[gnu::noinline]] void chargeLongTime(CallTree& tree, CallNode& node) {
  const std::int64_t cpu = cpuTicks(CLOCK_THREAD_CPUTIME_ID);
  const std::int64_t moment = now();
  const std::int64_t elapsed =
      std::max<std::int64_t>(moment - tree.charged_until.get() - scale.cost_of_cpu_clock, 0);
  const std::int64_t waiting = std::clamp<std::int64_t>(offCpuTicks(tree, moment, cpu), 0, elapsed);
  restartAt(tree, moment, cpu);
  node.ticks.add(elapsed - waiting);
  node.waiting_ticks.add(waiting);
}

}  // namespace

void prepare() {
  static std::once_flag once;
  std::call_once(once, [] {
    scale.uses_tick_counter = arch::hasSteadyTicks();
    if (scale.uses_tick_counter) {
      const Moment first = readBeside(CLOCK_MONOTONIC);
      std::this_thread::sleep_for(3ms);
      const Moment second = readBeside(CLOCK_MONOTONIC);
      scale.ticks_per_nano = static_cast<double>(second.ticks - first.ticks) /
                             static_cast<double>((second.time - first.time).count());
    }
    scale.shortest_wait = static_cast<std::int64_t>(kShortestWait.count() * scale.ticks_per_nano);
    scale.cost_of_cpu_clock = readBeside(CLOCK_THREAD_CPUTIME_ID).reading_ticks;
  });
}

std::int64_t now() {
  return scale.uses_tick_counter ? arch::readTicks() : monotonicNow().count();
}

double nanosPerTick() {
  return 1 / scale.ticks_per_nano;
}

void start(CallTree& tree) {
  const pid_t self = currentThreadId();
  const std::int64_t cpu = cpuTicks(CLOCK_THREAD_CPUTIME_ID);
  restartAt(tree, now(), cpu);
  tree.os_thread.set(self);
}

// The tree changes first. A reader that sees the node's new time then sees no open time as well.
void charge(CallTree& tree, CallNode& node) {
  const std::int64_t moment = now();
  const std::int64_t elapsed = moment - tree.charged_until.get();
  if (elapsed < 0 || elapsed >= scale.shortest_wait) [[unlikely]] {
    return chargeLongTime(tree, node);
  }
  tree.charged_until.set(moment);
  node.ticks.add(elapsed);
}

void skip(CallTree& tree) {
  const std::int64_t moment = now();
  if (moment - tree.charged_until.get() >= scale.shortest_wait) return start(tree);
  tree.charged_until.set(moment);
}

void unmount(CallTree& tree, CallNode& node) {
  charge(tree, node);
  tree.os_thread.set(0);
}

void mount(CallTree& tree, CallNode& node) {
  const std::int64_t since = tree.charged_until.get();
  start(tree);
  node.waiting_ticks.add(std::max<std::int64_t>(tree.charged_until.get() - since, 0));
}

OpenTime openTime(const CallTree& tree, std::int64_t moment) {
  const std::int64_t since = tree.charged_until.get();
  const std::int64_t elapsed = moment - since;
  if (elapsed < scale.shortest_wait) return {};
  std::int64_t waiting = elapsed;
  if (const pid_t thread = tree.os_thread.get(); thread != 0) {
    const std::int64_t cpu = cpuTicks(cpuClockOf(thread));
    const std::int64_t running = now() - since - offCpuTicks(tree, now(), cpu);
    waiting -= std::clamp<std::int64_t>(running, 0, elapsed);
  }
  return tree.charged_until.get() == since ? OpenTime{elapsed - waiting, waiting} : OpenTime{};
}

}  // namespace jloupe::agent::stopwatch
