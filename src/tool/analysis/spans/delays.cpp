#include "tool/analysis/spans/delays.h"

#include <fmt/format.h>

#include <algorithm>

#include "tool/analysis/ownership/waits.h"

namespace jloupe::tool {
namespace {

// The event `lock` has these waits too.

constexpr const char* kStoppedCalls =
    "SafepointSynchronize::block* SafepointMechanism::process* SafepointMechanism::block* "
    "ThreadSafepointState::handle_polling_page_exception*";

constexpr const char* kAskingCalls = "VMThread::execute* VMThread::wait_until_executed*";

constexpr const char* kTransferCalls =
    "sun.nio.ch.* sun.nio.fs.* java.net.Socket* java.net.*SocketImpl.* java.net.Inet*AddressImpl.* "
    "java.io.File*Stream.* java.io.RandomAccessFile.* java.io.FileDescriptor.sync*";

}  // namespace

Pauses::Pauses(std::vector<GcPause> pauses) {
  std::ranges::sort(pauses, {}, &GcPause::start);
  Instant reached = Instant::min();
  Duration sum{};
  for (const GcPause& pause : pauses) {
    const Instant start = std::max(pause.start, reached);
    reached = std::max(reached, pause.start + pause.length);
    pauses_.push_back({.start = start, .length = reached - start});
    sums_.push_back(std::exchange(sum, sum + (reached - start)));
  }
}

std::span<const GcPause> Pauses::between(Instant start, Instant end) const {
  return {std::ranges::lower_bound(pauses_, start, {}, &GcPause::start),
          std::ranges::lower_bound(pauses_, end, {}, &GcPause::start)};
}

Duration Pauses::before(Instant time) const {
  const auto next = std::ranges::upper_bound(pauses_, time, {}, &GcPause::start);
  if (next == pauses_.begin()) return {};
  return sums_[next - pauses_.begin() - 1] + std::min(next[-1].length, time - next[-1].start);
}

DelayJudge::DelayJudge(const Stacks& stacks)
    : locking_(stacks, fmt::format("{} {}", kLockingCalls, kPermitCalls).c_str()),
      stopped_(stacks, kStoppedCalls),
      asking_(stacks, kAskingCalls),
      transferring_(stacks, kTransferCalls) {}

Delay DelayJudge::operator()(ThreadState state, Stack stack) const {
  if (!isOffCpu(state)) return Delay::Cpu;
  if (state == ThreadState::Runnable) return Delay::RunQueue;
  if (state == ThreadState::Io) return Delay::Io;
  if (locking_.hasAny(stack)) return Delay::Lock;
  if (stopped_.hasAny(stack) || asking_.hasAny(stack)) return Delay::Safepoint;
  if (state == ThreadState::Blocked) return Delay::Lock;
  // Other recorders do not say why a thread waits.
  return state == ThreadState::Waiting && transferring_.hasAny(stack) ? Delay::Io : Delay::Wait;
}

}  // namespace jloupe::tool
