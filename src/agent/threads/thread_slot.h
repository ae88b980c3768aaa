#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <span>

#include "agent/os/pages.h"
#include "agent/store/sample_ring.h"

namespace jloupe::agent {

inline constexpr std::uint32_t kMaxThreads = 1 << 17;

// What any code may know of one thread without a lock. Signal handlers find it through the signal's
// own details, since they may use no thread_local.
struct alignas(64) ThreadSlot {
  std::atomic<pid_t> os_id;  // 0 while the slot is free.
  // The thread's id while the slot is armed, or else 0. Only the owner's signal handler may touch
  // what the sources keep for an armed slot.
  std::atomic<pid_t> owner;
  std::atomic<bool> in_handler;
  std::atomic<bool> has_had_signal;
  std::atomic<bool> has_samples;   // Under the present `id`.
  std::atomic<Address> vm_thread;  // As last seen. 0 if the JVM has never known the thread.
  std::atomic<ThreadId> id;
  std::atomic<bool> is_java;    // Java code can see the thread.
  std::atomic<bool> is_own;     // It is one of the profiler's.
  std::atomic<bool> is_chosen;  // The thread passes the recording's filter.

  // RenameQueue's. Only the holder of `is_being_named` may touch `name_hash`, or change `id`.
  std::atomic<bool> is_being_named;
  std::atomic<bool> has_unchosen_name;
  std::atomic<bool> has_unread_name;
  std::atomic<std::int64_t> java_id;  // 0 while the name is not followed.
  std::uint64_t name_hash;
};

// The slots of all threads. Signal-safe.
class ThreadSlots {
 public:
  ThreadSlot& operator[](std::uint32_t index) const { return slots_.as<ThreadSlot>()[index]; }

  [[nodiscard]] std::uint32_t used() const { return used_; }

  // Only one thread at a time may call this.
  void assign(std::uint32_t index, pid_t thread) {
    (*this)[index].os_id = thread;
    (*this)[index].is_own = false;
    if (index >= used_) used_ = index + 1;
  }

  // Null for a thread that has no slot.
  [[nodiscard]] ThreadSlot* find(pid_t thread) const {
    std::atomic<std::uint32_t>& guess =
        guesses_.as<std::atomic<std::uint32_t>>()[thread % kGuesses];
    if (ThreadSlot& slot = (*this)[guess]; slot.os_id == thread) return &slot;
    for (std::uint32_t index = 0; index < used_; ++index) {
      if ((*this)[index].os_id != thread) continue;
      guess = index;
      return &(*this)[index];
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t kGuesses = 1 << 16;

  Pages slots_{kMaxThreads * sizeof(ThreadSlot)};
  Pages guesses_{kGuesses * sizeof(std::uint32_t)};  // The slot last found for such a thread id.
  std::atomic<std::uint32_t> used_{0};
};

// What a source keeps for each slot: `count` values, which start as zero bytes.
template <typename Value>
class PerThread {
 public:
  explicit PerThread(std::size_t count = 1)
      : count_(count), pages_(kMaxThreads * count * sizeof(Value)) {}

  Value& operator[](std::uint32_t slot) const { return all(slot).front(); }
  [[nodiscard]] std::span<Value> all(std::uint32_t slot) const {
    return pages_.as<Value>().subspan(slot * count_, count_);
  }

 private:
  const std::size_t count_;
  Pages pages_;
};

}  // namespace jloupe::agent
