#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace jloupe {

// On whose behalf a thread uses the CPU.
enum class ThreadRole : std::uint8_t { Application, Gc, Jit, Vm, Profiler };

inline constexpr std::array kThreadRoles{ThreadRole::Application, ThreadRole::Gc, ThreadRole::Jit,
                                         ThreadRole::Vm, ThreadRole::Profiler};

// As recordings and reports spell it.
constexpr const char* roleName(ThreadRole role) {
  switch (role) {
    case ThreadRole::Application: return "application";
    case ThreadRole::Gc: return "gc";
    case ThreadRole::Jit: return "jit";
    case ThreadRole::Vm: return "vm";
    case ThreadRole::Profiler: return "profiler";
  }
  return "vm";
}

// Each moment of a process's CPU time belongs to exactly one of these: a role, or for the collector
// one of its parts. There is none for all of the collector, which is only ever their sum.
enum class CpuAccount : std::uint8_t {
  Application,
  GcParallelWorkers,
  GcConcurrentMark,
  GcConcurrentRefinement,
  GcService,
  GcStringDeduplication,
  GcVmThread,  // The VM thread during a collection. No name tells that.
  Jit,
  Vm,
  Profiler,
  Unattributed,  // What the process used beyond its known threads.
};

struct CpuAccountRow {
  CpuAccount account;
  std::optional<ThreadRole> role;
  const char* name;   // In recordings, JSON and counters.
  const char* label;  // For reading. That of a part of the collector stands under "gc".
};

// In the enumeration's order.
inline constexpr auto kCpuAccounts = std::to_array<CpuAccountRow>({
    {CpuAccount::Application, ThreadRole::Application, "application", "application"},
    {CpuAccount::GcParallelWorkers, ThreadRole::Gc, "gc_parallel_workers", "parallel workers"},
    {CpuAccount::GcConcurrentMark, ThreadRole::Gc, "gc_concurrent_mark", "concurrent mark"},
    {CpuAccount::GcConcurrentRefinement, ThreadRole::Gc, "gc_concurrent_refinement",
     "concurrent refinement"},
    {CpuAccount::GcService, ThreadRole::Gc, "gc_service", "service"},
    {CpuAccount::GcStringDeduplication, ThreadRole::Gc, "gc_string_deduplication",
     "string deduplication"},
    {CpuAccount::GcVmThread, ThreadRole::Gc, "gc_vm_thread", "VM thread, collecting"},
    {CpuAccount::Jit, ThreadRole::Jit, "jit", "jit"},
    {CpuAccount::Vm, ThreadRole::Vm, "vm", "vm"},
    {CpuAccount::Profiler, ThreadRole::Profiler, "profiler", "profiler"},
    {CpuAccount::Unattributed, std::nullopt, "unattributed", "unattributed"},
});

constexpr const CpuAccountRow& rowOf(CpuAccount account) {
  return kCpuAccounts.at(static_cast<std::size_t>(account));
}

// The agent publishes each account's nanoseconds as an hsperf counter: this, then its name.
inline constexpr std::string_view kCpuCounterPrefix = "jloupe.cpu_time.";

// CPU time by account. Its totals are sums, so they cannot disagree with their parts.
class CpuTimes {
 public:
  using Time = std::chrono::nanoseconds;

  Time& operator[](CpuAccount account) { return times_.at(static_cast<std::size_t>(account)); }
  Time operator[](CpuAccount account) const { return times_.at(static_cast<std::size_t>(account)); }
  CpuTimes& operator+=(const CpuTimes& other);

  [[nodiscard]] Time of(ThreadRole role) const;
  [[nodiscard]] Time total() const;

 private:
  std::array<Time, kCpuAccounts.size()> times_{};
};

// What HotSpot calls the thread that runs pauses.
inline constexpr std::string_view kVmThreadName = "VM Thread";

// The agent's own threads have names that start so.
inline constexpr std::string_view kAgentThreadPrefix = "jloupe ";

// Stands in a recording for those threads of a storm whose names it does not keep.
inline constexpr std::string_view kShortThreadsName = "(other short threads)";

// A VM thread is one of the JVM that Java code cannot see. Ask only about such: a program may name
// its own threads anything. The name is HotSpot's, whole or cut to the kernel's 15 characters.
std::optional<CpuAccount> findVmThread(std::string_view name);  // Empty if HotSpot has none such.
CpuAccount accountOfVmThread(std::string_view name);
ThreadRole roleOfVmThread(std::string_view name);

// For any thread whose role is known.
CpuAccount accountOfThread(ThreadRole role, std::string_view name);

}  // namespace jloupe
