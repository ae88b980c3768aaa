#include "tool/monitor/cpu_ledger.h"

#include <algorithm>

namespace jloupe::tool {
namespace {

CpuAccount accountOfKernelName(std::string_view name) {
  if (name.starts_with(kAgentThreadPrefix)) return CpuAccount::Profiler;
  return findVmThread(name).value_or(CpuAccount::Application);
}

}  // namespace

void CpuLedger::add(const Observation& observation, const std::optional<VmOperations>& operations) {
  has_names_ |=
      std::ranges::count(observation.threads, kVmThreadName, &ThreadObservation::name) > 0;
  const auto earlier = std::exchange(last_seen_, {});
  threads_.clear();
  for (const auto& [id, start, name, cpu] : observation.threads) {
    const auto found = earlier.find({id, start});
    const Duration before = found == earlier.end() ? Duration{} : found->second;
    const Duration total = std::max(cpu, before);
    const CpuAccount account = has_names_ ? accountOfKernelName(name) : CpuAccount::Unattributed;
    last_seen_[{id, start}] = total;
    threads_.push_back({id, name, account, total, total - before});

    const Duration collecting = operations && name == kVmThreadName
                                    ? collectingPartOf(total - before, *operations)
                                    : Duration{};
    times_[CpuAccount::GcVmThread] += collecting;
    times_[account] += total - before - collecting;
    has_gc_threads_ |= rowOf(account).role == ThreadRole::Gc;
  }
  times_[CpuAccount::Unattributed] += std::max(observation.process_cpu - times_.total(), {});
  if (operations) operations_ = *operations;
}

Duration CpuLedger::collectingPartOf(Duration cpu, const VmOperations& now) const {
  const Duration collections = now.collections - operations_.collections;
  if (collections <= Duration{}) return now.is_collecting ? cpu : Duration{};
  const Duration all = std::max(now.all - operations_.all, collections);
  const double share = shareOf(collections.count(), all.count());
  const Duration part = std::min(std::chrono::duration_cast<Duration>(cpu * share), cpu);
  return now.is_collecting ? part : std::min(part, collections);
}

}  // namespace jloupe::tool
