#include "tool/export/html/context.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "tool/analysis/quality/quality.h"
#include "tool/analysis/summing.h"
#include "tool/analysis/tables/cpu_split.h"
#include "tool/export/html/page.h"

namespace jloupe::tool::html {
namespace {

double inMilliseconds(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

// Without the program's arguments and the file's folder, since reports are passed on.
nlohmann::json processJson(const Recording& recording) {
  const Jvm jvm = recording.jvm.value_or(Jvm{});
  const std::string& name = jvm.main_class;
  return {{"name", std::filesystem::path(name.empty() ? recording.file : name).filename().string()},
          {"pid", jvm.pid},
          {"jvm", jvm.version},
          {"recorder", recorderName(recording.recorder)},
          {"files", 0},
          {"pauses", recording.usage.has_pauses ? nlohmann::json::array() : nlohmann::json()}};
}

}  // namespace

void describeProcesses(const Selection& selection, const std::vector<ThreadId>& threads,
                       nlohmann::json& report) {
  const Profile& profile = selection.profile();
  auto& processes = report["processes"] = nlohmann::json::array();
  std::map<ProcessKey, std::size_t> numbers;
  for (const Recording& recording : profile.recordings) {
    if (!passes(recording, selection.filter())) continue;
    const auto [entry, is_new] = numbers.try_emplace(processOf(recording), processes.size());
    if (is_new) processes.push_back(processJson(recording));
    nlohmann::json& process = processes[entry->second];
    process["files"] = process["files"].get<int>() + 1;
    for (const GcPause& pause : recording.usage.pauses) {
      process["pauses"].push_back(
          {inMilliseconds(pause.start - profile.start()), inMilliseconds(pause.length)});
    }
  }
  report["knowsProcesses"] =
      std::ranges::count(profile.warnings, kMergedProcessesWarning, &Warning::code) == 0;

  auto& list = report["threads"] = nlohmann::json::array();
  for (const ThreadId id : threads) {
    const Thread& thread = profile.threads[id];
    list.push_back({{"name", thread.name},
                    {"id", thread.os_id},
                    {"role", roleName(thread.role)},
                    {"process", numbers[processOf(profile.recordings[thread.recording])]}});
  }
}

nlohmann::json describeEvent(const Selection& selection) {
  const Quality quality = assessQuality(selection);
  auto clocks = nlohmann::json::array();
  for (const ClockUse& use : quality.clocks) {
    clocks.push_back({{"name", use.clock}, {"interval", use.interval.count()}});
  }
  auto states = nlohmann::json::array();
  if (selection.track().kind().hasStates()) {
    for (const ThreadStateRow& row : kThreadStates) states.push_back(row.name);
  }
  return {{"name", selection.track().event},
          {"states", std::move(states)},
          {"endsInClass", selection.track().kind().hasClasses()},
          {"unit", unitName(selection.track().unit)},
          {"noun", selection.track().kind().recordNoun()},
          {"clocks", std::move(clocks)},
          {"broken", quality.broken.total().samples},
          {"truncated", quality.truncated.total().samples},
          {"lost", quality.lost.total().samples},
          {"warnings", warningsJson(quality.warnings)}};
}

nlohmann::json describeMeasuredCpu(const Selection& selection) {
  const UsageReport usage = splitCpu(selection, 1);
  if (usage.is_estimate || !usage.whole.cpu.total()) return nullptr;
  auto accounts = nlohmann::json::array();
  for (const CpuAccountRow& row : kCpuAccounts) {
    if (const std::optional<Duration> time = usage.whole.cpu.of(row.account)) {
      accounts.push_back({{"role", row.role ? roleName(*row.role) : row.name},
                          {"label", row.label},
                          {"time", time->count()}});
    }
  }
  return accounts;
}

}  // namespace jloupe::tool::html
