#include "agent/sources/calls/rewriting/running_loops.h"

#include <algorithm>
#include <span>
#include <thread>

#include "agent/jvmti/calls.h"
#include "agent/os/clocks.h"
#include "agent/sources/calls/virtual_thread_list.h"

namespace jloupe::agent {

RunningLoops LoopFinder::find(const LoopingMethods& wanted) {
  using namespace std::chrono_literals;
  constexpr int kMostLooks = 4;
  const Nanos deadline = monotonicNow() + 200ms;  // Many threads make each look slow.
  RunningLoops running;
  std::set<LoopFrame> before;
  std::set<jmethodID> seen_to_return;
  for (int looks = 1; !wanted.empty(); ++looks) {
    std::set<LoopFrame> now;
    running = {.methods = {}, .sees_all_threads = look(wanted, now)};
    if (!running.sees_all_threads) {
      for (const auto& [method, end_of_loops] : wanted) running.methods.insert(method);
      break;
    }
    for (const LoopFrame& frame : before) {
      if (!now.contains(frame)) seen_to_return.insert(frame.method);
    }
    for (const LoopFrame& frame : now) {
      if (before.contains(frame) || !seen_to_return.contains(frame.method)) {
        running.methods.insert(frame.method);
      }
    }
    if (running.methods.empty() || looks == kMostLooks || monotonicNow() > deadline) break;
    before = std::move(now);
    std::this_thread::sleep_for(1ms);
  }
  return running;
}

// The platform threads come last, since they are all read in one moment.
bool LoopFinder::look(const LoopingMethods& wanted, std::set<LoopFrame>& frames) {
  constexpr std::size_t kThreadsOfPause = 1000;
  const LocalFrame frame(env_);
  const VirtualThreadList list(jvmti_, env_, virtual_thread_class_);
  if (!list.isWhole()) return false;
  for (std::span rest(list.threads()); !rest.empty();) {
    const std::span group = rest.first(std::min(rest.size(), kThreadsOfPause));
    rest = rest.subspan(group.size());
    // A single thread is read with no safepoint, which is unsafe in early builds of JDK 21.
    std::vector<jthread> threads(group.begin(), group.end());
    if (threads.size() == 1) threads.push_back(threads.front());
    const auto readGroup = [&](jvmtiStackInfo** stacks, jint* count) {
      *count = static_cast<jint>(threads.size());
      return jvmti_->GetThreadListStackTraces(*count, threads.data(), most_frames_, stacks);
    };
    if (!readStacks(readGroup, wanted, frames)) return false;
  }
  const auto readPlatform = [&](jvmtiStackInfo** stacks, jint* count) {
    return jvmti_->GetAllStackTraces(most_frames_, stacks, count);
  };
  return readStacks(readPlatform, wanted, frames);
}

// Only ids are compared. One of an obsolete method could not be resolved safely, and its frame has
// nothing left to lose.
template <typename Read>
bool LoopFinder::readStacks(Read read, const LoopingMethods& wanted, std::set<LoopFrame>& frames) {
  for (;; most_frames_ *= 4) {
    const LocalFrame frame(env_);
    jvmtiStackInfo* first = nullptr;
    jint count = 0;
    if (read(&first, &count) != JVMTI_ERROR_NONE) return false;
    frame.admit(count);
    const auto deallocate = [&](void* all) {
      jvmti_->Deallocate(static_cast<unsigned char*>(all));
    };
    const std::unique_ptr<void, decltype(deallocate)> owner(first, deallocate);
    const std::span stacks(first, count);
    if (std::ranges::count(stacks, most_frames_, &jvmtiStackInfo::frame_count) > 0) continue;
    for (const jvmtiStackInfo& stack : stacks) {
      for (jint index = 0; index < stack.frame_count; ++index) {
        jmethodID method = stack.frame_buffer[index].method;
        const jlocation location = stack.frame_buffer[index].location;
        const auto found = wanted.find(method);
        if (found == wanted.end() || location >= found->second) continue;
        jint thread = 0;
        jvmti_->GetObjectHashCode(stack.thread, &thread);
        frames.insert({thread, stack.frame_count - index, method});
      }
    }
    return true;
  }
}

}  // namespace jloupe::agent
