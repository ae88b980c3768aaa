#include "agent/sources/cpu/timer_rota.h"

#include <algorithm>
#include <utility>

namespace jloupe::agent {
namespace {

std::vector<pid_t> byRisingTime(std::vector<std::pair<Nanos, pid_t>> times) {
  std::ranges::sort(times);
  std::vector<pid_t> threads;
  threads.reserve(times.size());
  for (const auto& [time, thread] : times) threads.push_back(thread);
  return threads;
}

}  // namespace

void TimerRota::hold(pid_t thread, bool is_loan) {
  constexpr int kPlansOfALoan = 10;
  holders_[thread] = {.plans_to_keep = is_loan ? kPlansOfALoan : 0};
}

std::optional<Nanos> TimerRota::stopWaiting(pid_t thread) {
  const auto entry = waiting_.extract(thread);
  return entry ? std::optional(entry.mapped()) : std::nullopt;
}

TimerRota::Moves TimerRota::plan(const CpuTimeOf& cpu_time_of, const HasFired& has_fired) {
  if (waiting_.empty() && held() <= timers_) return {};
  Moves moves{idlestFirst(cpu_time_of, has_fired), neediestFirst(cpu_time_of)};
  const std::size_t wanted = held() + moves.receive.size();
  moves.give_up.resize(std::min(moves.give_up.size(), wanted - std::min(wanted, timers_)));
  const std::size_t kept = held() - moves.give_up.size();
  moves.receive.resize(std::min(moves.receive.size(), timers_ - std::min(kept, timers_)));
  return moves;
}

std::vector<pid_t> TimerRota::neediestFirst(const CpuTimeOf& cpu_time_of) const {
  std::vector<std::pair<Nanos, pid_t>> balances;
  for (const auto& [thread, sampled_until] : waiting_) {
    const Nanos unsampled = cpu_time_of(thread) - sampled_until;
    if (unsampled >= interval_) balances.emplace_back(-unsampled, thread);
  }
  return byRisingTime(std::move(balances));
}

std::vector<pid_t> TimerRota::idlestFirst(const CpuTimeOf& cpu_time_of, const HasFired& has_fired) {
  std::vector<std::pair<Nanos, pid_t>> used;
  for (auto& [thread, holder] : holders_) {
    const Nanos now = cpu_time_of(thread);
    const Nanos before = std::exchange(holder.cpu_time, now);
    holder.plans_to_keep = has_fired(thread) ? 0 : std::max(holder.plans_to_keep - 1, 0);
    if (holder.plans_to_keep == 0) used.emplace_back(now - before, thread);
  }
  return byRisingTime(std::move(used));
}

}  // namespace jloupe::agent
