#pragma once

#include <memory>
#include <optional>

#include "agent/threads/thread_clock.h"
#include "agent/threads/thread_registry.h"

namespace jloupe::agent {

// Asks a thread that computes to walk its own stack. A request holds one of the user's queued
// signals until it is destroyed. For the wall sampler's thread alone.
class StackRequest {
 public:
  // The requests that are open, and how many may be.
  class Quota {
   public:
    void review();

   private:
    friend class StackRequest;
    std::size_t open_ = 0;
    std::size_t allowed_ = 0;
  };

  enum class Delivery : std::uint8_t {
    AtOnce,
    // By a timer on the thread's CPU time. The kernel sends its signal on the way back to user
    // code, so it ends no system call.
    AtNextTick,
  };

  // Null if the quota is used up.
  static std::unique_ptr<StackRequest> send(Quota& quota, const ArmedThread& thread, int signal,
                                            Delivery delivery);

  StackRequest(Quota& quota, std::optional<Meter> timer) : quota_(quota), timer_(timer) {
    ++quota_.open_;
  }
  ~StackRequest();
  StackRequest(const StackRequest&) = delete;
  StackRequest& operator=(const StackRequest&) = delete;

  [[nodiscard]] bool isYetToSignal() const;

 private:
  Quota& quota_;
  const std::optional<Meter> timer_;
};

}  // namespace jloupe::agent
