#include "tool/attach/watched_jvm.h"

#include <fmt/format.h>

#include <cstdlib>
#include <ctime>

#include "tool/attach/find_jvm.h"
#include "tool/attach/java_command.h"
#include "tool/attach/jvm_description.h"
#include "tool/attach/process/deadline.h"
#include "tool/attach/process/proc.h"

namespace jloupe::tool::attach {
namespace {

// The scheduler counts nanoseconds. Some kernels lack that entry, or fill it with zeros.
std::optional<ThreadObservation> observeThread(const Process& process, pid_t id) {
  const std::string folder = fmt::format("task/{}/", id);
  const std::string precise = process.read((folder + "schedstat").c_str()).value_or("");
  std::optional<TaskStat> stat =
      parseTaskStat(process.read((folder + "stat").c_str()).value_or(""));
  if (!stat) return std::nullopt;
  const Duration cpu(std::strtoll(precise.c_str(), nullptr, 10));
  return ThreadObservation{id, stat->start, std::move(stat->name),
                           cpu > Duration{} ? cpu : stat->cpu};
}

}  // namespace

WatchedJvm::WatchedJvm(const std::string& name)
    : process_(findJvmToWatch(name)), memory_(fmt::format("/proc/{}", process_.id())) {
  for (const Deadline deadline(kPatience);;) {
    const JvmState state(process_);
    if (process_.age() < kPatience && state.isStarting() && deadline.pause()) continue;
    description_ = describeJvm(process_, state);
    start_ = std::chrono::steady_clock::now() - process_.age();
    counter_file_ = state.openPerfData();
    if (!counter_file_) explainLackOfCounters(state);
    return;
  }
}

void WatchedJvm::explainLackOfCounters(const JvmState& state) {
  const JavaCommand command(process_, state.files());
  if (command.turnsOff("UsePerfData") || command.turnsOn("PerfDisableSharedMem")) {
    problem_ = command.turnsOff("UsePerfData") ? "it runs with -XX:-UsePerfData"
                                               : "it runs with -XX:+PerfDisableSharedMem";
    advice_ = "Start it without that flag.";
  } else if (geteuid() != 0 && geteuid() != state.files().owner().user) {
    problem_ = fmt::format(R"(only user "{}" may read its counters)", description_.user);
    advice_ = "Run the command again after `sudo`.";
  } else if (counter_file_.error() == EACCES) {
    problem_ = "its files are hidden from us";
    advice_ = "Run jloupe as root, with CAP_SYS_PTRACE.";
  } else {
    problem_ = "its file in /tmp/hsperfdata_USER was never made, or was deleted or replaced";
    advice_ = "Restart it with a writable /tmp that is not cleaned, nor shared between containers.";
  }
}

Duration WatchedJvm::uptime() const {
  return std::chrono::steady_clock::now() - start_;
}

CounterCopy WatchedJvm::counters() const {
  if (!counter_file_) return {"", problem_};
  lseek(counter_file_.get(), 0, SEEK_SET);
  std::string bytes = counter_file_.readUpTo(PerfData::kLargestSize);
  const PerfData::State state = PerfData(bytes).state();
  if (state == PerfData::State::Complete) return {std::move(bytes), ""};
  return {"", state == PerfData::State::Starting ? "it has not finished starting"
                                                 : "its file in /tmp/hsperfdata_USER is damaged"};
}

std::optional<MemoryUse> WatchedJvm::measureMemory(const CounterCopy& counters, bool in_parts) {
  const PerfData data(counters.bytes);
  std::optional<MemoryUse> use = memory_.readTotals(data);
  if (use && in_parts) memory_.countPages(data, *use);
  return use;
}

Observation WatchedJvm::observe() const {
  Observation observation{std::chrono::system_clock::now(), uptime(), process_.cpuTime(), {}};
  for (const pid_t id : process_.threadIds()) {
    if (auto thread = observeThread(process_, id))
      observation.threads.push_back(std::move(*thread));
  }
  return observation;
}

}  // namespace jloupe::tool::attach
