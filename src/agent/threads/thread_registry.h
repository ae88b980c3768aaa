#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "agent/store/warnings.h"
#include "agent/threads/signal_router.h"
#include "agent/threads/thread_filter.h"
#include "agent/threads/thread_names.h"

namespace jloupe::agent {

struct ArmedThread {
  pid_t os_id;
  std::uint32_t slot;
  ThreadId id;
};

// Knows every thread of the process, and has the listeners arm those that are chosen. Any thread
// may call it, outside a signal handler. It never calls the JVM, so the JVM cannot be waiting for
// its lock at a safepoint.
class ThreadRegistry {
 public:
  ThreadRegistry(const AgentOptions& options, const ThreadLayout& layout, Warnings& warnings);
  ThreadRegistry(const ThreadRegistry&) = delete;
  ThreadRegistry& operator=(const ThreadRegistry&) = delete;

  // Before start(). The listener must live until stop() has returned.
  void addListener(ThreadListener& listener) { router_.add(listener); }

  // Finds the threads that exist. Throws std::runtime_error if a listener needs a signal and none
  // is free.
  void start();
  // Disarms all threads, and waits for their signal handlers. Threads can still be described.
  void stop();
  void tryToStop();  // Does nothing while another thread is using the registry.

  // On the thread itself. A thread that calls threadStarted() must call threadEnding().
  void threadStarted();
  void ownThreadStarted();  // For one of the profiler's.
  void threadEnding();
  void ownThreadEnding();

  // The life of one of the profiler's threads.
  class OwnThreadScope {
   public:
    explicit OwnThreadScope(ThreadRegistry& threads) : threads_(threads) {
      threads.ownThreadStarted();
    }
    ~OwnThreadScope() { threads_.ownThreadEnding(); }
    OwnThreadScope(const OwnThreadScope&) = delete;
    OwnThreadScope& operator=(const OwnThreadScope&) = delete;

   private:
    ThreadRegistry& threads_;
  };

  // About every 100 ms. Finds the threads that did not announce themselves, and moves off a signal
  // that a library took.
  void scanThreads();

  // Before start(). The listener hears each Java thread's names in their order, under the lock. A
  // name that was found a while ago comes with the CPU time that the thread had used by then.
  using NameListener = std::function<void(const ThreadDescription&, std::optional<Nanos>)>;
  void setNameListener(NameListener listener) { name_listener_ = std::move(listener); }
  // Before start(). The listener is called on a thread of the profiler's as its scope ends.
  void setOwnEndListener(std::function<void()> listener) {
    own_end_listener_ = std::move(listener);
  }

  void setJavaName(const ThreadDescription& description);
  // Samples find new names by themselves. These look at threads that may have none.
  void followNames(const std::vector<pid_t>& ids);
  void followAllNames();
  // Passes on the names that samples have found.
  void catchUpOnNames();
  // HotSpot's objects, sorted, for the threads whose names could not be read since the last call.
  std::vector<Address> takeUnreadNames();

  // After the Java threads have their names, and then now and again. Where the kernel's names say
  // nothing, it returns the threads from before the attach that have turned out to be the JVM's.
  std::vector<ThreadDescription> identifyOlderThreads();

  // For the option `filter`. False if that Java thread has ended, or is yet to start.
  bool add(const ThreadDescription& description, bool is_added);
  ThreadDescription describe(ThreadId thread);

  // See RecordedJvm::withEndedThreads.
  void withEndedThreads(const std::function<bool()>& drain);

  // The calling thread's slot, or null if the recording leaves that thread out. A virtual thread
  // that it carries goes by its own name. It neither allocates nor locks.
  ThreadSlot* chosenCaller(const ThreadDescription* virtual_thread = nullptr);

  // Likewise, for a hook in native code. The threads that no scan has found yet share one slot.
  ThreadSlot* chosenNativeCaller();

  // The list leaves out the profiler's threads. It reads each name in the heap, unless the slot
  // `is_at_rest`.
  void listArmed(std::vector<ArmedThread>& threads,
                 const std::function<bool(std::uint32_t slot)>& is_at_rest = {});
  int signal() const { return signal_; }
  const ThreadSlots& slots() const { return slots_; }
  SignalRouter& router() { return router_; }

  // Runs `action` under the lock that the listeners' calls have, unless the registry has stopped.
  void whileLocked(const std::function<void()>& action);
  // Inside whileLocked(): disarms and arms every thread.
  void rearmAll();

 private:
  struct Thread {
    std::uint32_t slot;
    bool is_announced = false;
    ThreadFilter::Marks marks{};
  };

  void findThreads();

  // The functions below need the lock.
  Thread* track(pid_t id);
  void untrack(pid_t id);
  Arming nextArming(pid_t id, const Thread& thread);
  void arm(pid_t id, const Thread& thread);
  bool disarm(pid_t id, const Thread& thread);  // False if the thread was not armed.
  void disarmForGood();
  void applyRenames();
  void stopFollowingName(ThreadSlot& slot);
  void chooseByName(pid_t id, Thread& thread, std::string_view name);
  bool followOwnName(ThreadSlot& slot);
  void choose(pid_t id, const Thread& thread);
  void chooseNativeThreads();
  void keepSignal();

  const int wanted_signal_;
  const ThreadLayout& layout_;
  Warnings& warnings_;
  ThreadSlots slots_;
  ThreadSlot new_threads_{};
  ThreadFilter filter_;
  ThreadNames names_;
  RenameQueue renames_{names_, filter_};
  SignalRouter router_{slots_, renames_};
  NameListener name_listener_;
  std::function<void()> own_end_listener_;

  mutable std::mutex mutex_;
  bool has_stopped_ = false;
  std::atomic<int> signal_{0};
  std::unordered_map<pid_t, Thread> threads_;
  std::vector<std::uint32_t> free_slots_;
  std::optional<std::vector<pid_t>> unidentified_;  // Nothing before the first look.
  double phase_;
  std::size_t scans_ = 0;
};

}  // namespace jloupe::agent
