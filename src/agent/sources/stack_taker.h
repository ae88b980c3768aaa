#pragma once

#include <atomic>
#include <csignal>
#include <cstddef>
#include <span>

#include "agent/hotspot/layout.h"
#include "agent/native/library_table.h"
#include "agent/os/pages.h"
#include "agent/store/store.h"
#include "agent/unwind/walk.h"

namespace jloupe::agent {

// Room for walks, which is off the threads' own stacks.
class StackTaker {
 public:
  static constexpr std::size_t kMostKernelFrames = 128;

  StackTaker(const VmLayout& vm, LibraryTable& libraries, Store& store, int max_depth)
      : vm_(vm),
        libraries_(libraries),
        store_(store),
        buffer_frames_(kMostKernelFrames + max_depth + 1),
        workspace_size_((sizeof(Walk) + buffer_frames_ * sizeof(Frame)) / 64 * 64 + 64),
        workspaces_(kWorkspaces * workspace_size_) {}

  // One thread's stack, for any number of samples. Signal-safe.
  class Stack {
   public:
    // Threads with different hints seldom wait for the same cache line.
    Stack(StackTaker& taker, std::size_t hint, Address vm_thread);
    // The calling thread's, walked from where a signal found it.
    Stack(StackTaker& taker, std::size_t hint, const mcontext_t& context);
    ~Stack();
    Stack(const Stack&) = delete;
    Stack& operator=(const Stack&) = delete;

    // One of these, once. See Walk.
    void walkFromSystemCall(Address pc, Address sp);
    void walkFromAnchor();
    // Drops the JVM's stubs above the innermost Java frame.
    void keepJavaLeaf();

    [[nodiscard]] std::span<const Frame> frames() const { return frames_; }
    [[nodiscard]] const Store::Lease& lease() const { return lease_; }

    // Just before the stack's own frames. Empty if there was no room for the walk.
    [[nodiscard]] std::span<Frame> roomForKernelFrames() const { return room_; }

    // Finds the sample's code. Counts it as lost if the walk could not be made or kept, and then
    // returns false.
    bool add(Sample sample, std::size_t kernel_frames = 0) const;

   private:
    StackTaker& taker_;
    const Store::Lease lease_;
    std::atomic<bool>* lock_ = nullptr;
    Walk* walk_ = nullptr;
    std::span<Frame> room_;
    std::span<const Frame> frames_;
  };

 private:
  // A thread can be descheduled in the middle of its walk, so there are many more than cores.
  static constexpr std::size_t kWorkspaces = 512;

  struct alignas(64) WorkspaceLock {
    std::atomic<bool> taken{false};
  };

  const VmLayout& vm_;
  LibraryTable& libraries_;
  Store& store_;
  const std::size_t buffer_frames_;
  const std::size_t workspace_size_;
  Pages workspaces_;
  Pages workspace_locks_{kWorkspaces * sizeof(WorkspaceLock)};
};

}  // namespace jloupe::agent
