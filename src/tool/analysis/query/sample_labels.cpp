#include "tool/analysis/query/sample_labels.h"

#include <algorithm>
#include <utility>

namespace jloupe::tool {

bool isBuiltInKey(std::string_view key) {
  return std::ranges::count(kBuiltInLabelKeys, key) > 0;
}

LabelMap labelsOf(const Recording& recording) {
  LabelMap labels = recording.labels;
  // A recording's label cannot hide what jloupe knows of each sample.
  std::erase_if(labels, [](const auto& label) { return isBuiltInKey(label.first); });
  if (recording.jvm && recording.jvm->pid != 0) {
    labels.emplace(kProcessLabel, std::to_string(recording.jvm->pid));
  }
  return labels;
}

LabelMap labelsOf(const Profile& profile, const Thread& thread) {
  LabelMap labels;
  labels.emplace(kThreadLabel, thread.name);
  labels.emplace(kRoleLabel, roleName(thread.role));
  for (const auto& [key, value] : profile.labels[thread.labels]) labels.emplace(key, value);
  labels.merge(labelsOf(profile.recordings[thread.recording]));
  return labels;
}

LabelMap labelsOf(const Profile& profile, ThreadId thread, LabelSetId own) {
  LabelMap labels = labelsOf(profile, profile.threads[thread]);
  for (const auto& [key, value] : profile.labels[own]) labels.emplace(key, value);
  return labels;
}

bool variesInRecordings(const Profile& profile, std::string_view key) {
  return key == kThreadLabel || key == kRoleLabel || profile.labels.hasKey(key);
}

std::set<std::string, std::less<>> labelKeysOf(const Profile& profile, const Track& track) {
  std::set<std::string, std::less<>> keys;
  IdVector<ThreadId, std::uint8_t> seen_threads(profile.threads.size());
  IdVector<LabelSetId, std::uint8_t> seen_sets(profile.labels.size());
  for (const Sample& sample : track.samples) {
    const bool is_new_thread = std::exchange(seen_threads[sample.thread], 1) == 0;
    const bool is_new_set = std::exchange(seen_sets[sample.labels], 1) == 0;
    if (!is_new_thread && !is_new_set) continue;
    for (const auto& [key, value] : labelsOf(profile, sample.thread, sample.labels)) {
      keys.insert(key);
    }
  }
  return keys;
}

}  // namespace jloupe::tool
