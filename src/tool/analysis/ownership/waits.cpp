#include "tool/analysis/ownership/waits.h"

#include <fmt/format.h>

#include <algorithm>

#include "tool/analysis/ownership/known_code.h"
#include "tool/profile/java_types.h"

namespace jloupe::tool {
namespace {

// Whoever calls these has nothing else to do.
constexpr const char* kWaitsForWork =
    "*.ThreadPoolExecutor.getTask java.util.concurrent.ForkJoinPool.awaitWork "
    "java.util.concurrent.*.awaitTermination java.lang.Thread.join java.lang.ref.ReferenceQueue.* "
    "java.lang.ref.Reference$ReferenceHandler.run java.net.ServerSocket.accept "
    "sun.nio.ch.ServerSocketChannelImpl.accept sun.nio.fs.*WatchService* "
    "java.lang.ProcessHandleImpl$* *.ReservedThreadExecutor$ReservedThread.waitForTask "
    "sun.nio.ch.Poller.* java.lang.VirtualThread.unblockVirtualThreads";

// In a library that the user's code has called, these wait for an answer instead.
constexpr const char* kWaitsOnQueue =
    "java.util.concurrent.*Queue.take java.util.concurrent.*Queue.poll "
    "java.util.concurrent.*Deque.take* java.util.concurrent.*Deque.poll* "
    "sun.nio.ch.SelectorImpl.select* sun.nio.ch.EPollPort* io.netty.channel.*.*Wait*";

// How a main method keeps its program alive.
constexpr const char* kWaitsOfMain =
    "java.util.concurrent.CountDownLatch.await java.lang.Object.wait*";

constexpr const char* kWaitsWithoutEnd =
    "*.Unsafe.park java.lang.Object.wait* java.lang.Thread.sleep*";

constexpr const char* kLendingMethods =
    "*Pool.get* *Pool.take* *Pool.with* *.borrow* *.acquire* *.lease* *.checkOut* *.checkout "
    "*.getConnection";

constexpr const char* kStartsOfThreads = "java.lang.Thread.run* java.lang.invoke.* *$$Lambda*";

}  // namespace

Waits::Waits(const Stacks& stacks, const UsersCode& users)
    : stacks_(stacks),
      users_(users),
      for_work_(stacks, kWaitsForWork),
      on_queue_(stacks, kWaitsOnQueue),
      of_main_(stacks, kWaitsOfMain),
      without_end_(stacks, kWaitsWithoutEnd),
      held_up_(stacks, fmt::format("{} {}", kLockingCalls, kBorrowingCalls).c_str()),
      lending_(stacks, kLendingMethods),
      for_permit_(stacks, kPermitCalls),
      starting_thread_(stacks, kStartsOfThreads),
      verdicts_(stacks.size()) {}

bool Waits::isForOwnPool(Stack stack) const {
  const std::optional<std::size_t> own = users_.innermostIn(stack);
  return own && *own + 1 < stack.size() && lending_.has(stack[*own]) &&
         on_queue_.has(stack[*own + 1]);
}

// A semaphore limits work that a pool or a server has handed to the user's code. In a thread of
// the user's or a library's own, it says that there is work.
bool Waits::isForSignal(Stack stack) const {
  const auto call = std::ranges::find_if(stack, [&](FrameId it) { return for_permit_.has(it); });
  const Stack callers(stack.begin(), call);
  if (call == stack.end() || lending_.hasAny(callers) || held_up_.hasAny(callers)) return false;
  return !users_.innermostIn(callers) || std::ranges::all_of(callers, [&](FrameId frame) {
    return users_.owns(frame) || starting_thread_.has(frame);
  });
}

bool Waits::isForWork(Stack stack) const {
  const auto isJava = [&](FrameId frame) { return isJavaFrame(stacks_, frame); };
  const std::optional<std::size_t> own = users_.innermostIn(stack);
  const Stack called = own ? stack.subspan(*own + 1) : stack;
  if (for_work_.hasAny(called) || isForSignal(stack)) return true;
  if (!own) {
    return std::ranges::none_of(stack, isJava) ||
           (!held_up_.hasAny(stack) && (on_queue_.hasAny(stack) || without_end_.hasAny(stack)));
  }
  if (called.empty() || isForOwnPool(stack)) return false;
  return on_queue_.has(called.front()) ||
         (withoutParameters(stacks_.nameOf(stack[*own])).ends_with(".main") &&
          of_main_.has(called.front()));
}

bool Waits::isIdle(const Profile& profile, const Sample& sample) const {
  // That thread serves tools, and so has just started this recording.
  if (profile.threads[sample.thread].name == "Attach Listener") return true;
  if (!isOffCpu(profile.labels.stateOf(sample.labels))) return false;
  std::optional<bool>& verdict = verdicts_[sample.stack];
  if (!verdict) verdict = isForWork(stacks_[sample.stack]);
  return *verdict;
}

}  // namespace jloupe::tool
