#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "agent/os/clocks.h"

namespace jloupe::agent {

// Shares a limited number of timers among any number of threads. A thread that goes without runs
// up CPU time that no sample stands for. Those with the most get the timers of the idlest holders,
// and their next sample weighs all of it. Its owner locks it.
class TimerRota {
 public:
  using CpuTimeOf = std::function<Nanos(pid_t)>;
  using HasFired = std::function<bool(pid_t)>;

  struct Moves {
    std::vector<pid_t> give_up;  // First.
    std::vector<pid_t> receive;
  };

  TimerRota(Nanos interval, std::size_t timers) : interval_(interval), timers_(timers) {}

  void setTimers(std::size_t timers) { timers_ = timers; }
  [[nodiscard]] std::size_t held() const { return holders_.size(); }
  [[nodiscard]] bool hasFreeTimer() const { return held() < timers_; }

  // `is_loan` for a thread that has waited: it keeps the timer for a while, unless that has fired.
  void hold(pid_t thread, bool is_loan);
  void release(pid_t thread) { holders_.erase(thread); }

  // `sampled_until` is the thread's CPU time up to which its samples reach.
  void wait(pid_t thread, Nanos sampled_until) { waiting_[thread] = sampled_until; }
  // Returns that time, if the thread was waiting.
  std::optional<Nanos> stopWaiting(pid_t thread);

  // About every 100 ms. It reads no clock while all threads have their timers.
  Moves plan(const CpuTimeOf& cpu_time_of, const HasFired& has_fired);

 private:
  struct Holder {
    Nanos cpu_time{};  // At the last plan.
    int plans_to_keep = 0;
  };

  std::vector<pid_t> neediestFirst(const CpuTimeOf& cpu_time_of) const;
  std::vector<pid_t> idlestFirst(const CpuTimeOf& cpu_time_of, const HasFired& has_fired);

  const Nanos interval_;
  std::size_t timers_;
  std::unordered_map<pid_t, Holder> holders_;
  std::unordered_map<pid_t, Nanos> waiting_;
};

}  // namespace jloupe::agent
