#include "tool/export/html/jvm_lanes.h"

#include "tool/analysis/tables/jvm/memory_tables.h"
#include "tool/analysis/tables/jvm/safepoint_table.h"
#include "tool/export/views/jvm/safepoint_parts.h"

namespace jloupe::tool::html {
namespace {

nlohmann::json bytesJson(MemoryUse::Bytes bytes) {
  return bytes ? nlohmann::json(*bytes) : nlohmann::json();
}

// A lane has fewer pixels than a long recording has readings.
nlohmann::json memoryJsonOf(const MemoryCourse& course, Instant origin) {
  constexpr std::size_t kMostReadings = 2000;
  auto list = nlohmann::json::array();
  for (const auto& [time, use] : course.wholeReadings(kMostReadings)) {
    auto parts = nlohmann::json::array();
    for (const MemoryPart& part : kMemoryParts) parts.push_back(bytesJson(part.of(use)));
    list.push_back({{"time", inMilliseconds(time - origin)},
                    {"resident", use.resident},
                    {"limit", bytesJson(use.limit)},
                    {"parts", std::move(parts)}});
  }
  return list;
}

}  // namespace

void addJvmLanes(const Selection& selection, const std::map<ProcessKey, std::size_t>& numbers,
                 nlohmann::json& report) {
  const Profile& profile = selection.profile();
  auto& titles = report["memoryParts"] = nlohmann::json::array();
  for (const MemoryPart& part : kMemoryParts) titles.push_back(part.title);
  const auto processJsonOf = [&](const Recording& recording) -> nlohmann::json& {
    return report["processes"][numbers.at(processOf(recording))];
  };
  for (const MemoryCourse& course : memoryCourses(selection)) {
    processJsonOf(*course.recording)["memory"] = memoryJsonOf(course, profile.start());
  }
  const std::vector<SafepointRow> rows = safepointTable(selection);
  if (rows.empty()) return;
  const UsersCode users(selection);
  for (const auto& [safepoint, recording, straggler] : rows) {
    processJsonOf(*recording)["stops"].push_back(
        {inMilliseconds(safepoint->start - profile.start()), inMilliseconds(safepoint->length),
         inMilliseconds(safepoint->reaching), safepoint->operation,
         straggler == nullptr ? "" : describeStraggler(profile, users, *straggler)});
  }
}

}  // namespace jloupe::tool::html
