#include "agent/output/earlier_runs.h"

#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "common/os/file_locks.h"
#include "common/os/file_names.h"
#include "common/os/recording_probe.h"

namespace jloupe::agent {
namespace {

// When its recording was last written. A file with none is the oldest.
auto ageOf(const SeriesFile& file) {
  struct stat status {};
  lstat(file.recording.c_str(), &status);
  return std::tuple(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, file.match.number);
}

void sortOldestFirst(std::vector<SeriesFile>& files) {
  std::vector<std::pair<decltype(ageOf({})), SeriesFile>> aged;
  aged.reserve(files.size());
  for (SeriesFile& file : files) aged.emplace_back(ageOf(file), std::move(file));
  std::ranges::sort(aged, {}, [](const auto& entry) { return entry.first; });
  for (std::size_t i = 0; i < files.size(); ++i) files[i] = std::move(aged[i].second);
}

}  // namespace

EarlierRuns::EarlierRuns(const FilePattern& pattern, const std::string& folder, bool is_converted) {
  const std::string example = pattern.expand(0, 0);
  const std::string base = example.starts_with('/') ? "" : folder;
  std::set<std::string> names;
  for (const std::string& path : pathsBeside(base + example)) {
    const bool stands_for_output = is_converted && extensionOf(path) == ".jfr";
    names.insert(stands_for_output ? stemOf(path) + extensionOf(example) : path);
  }
  for (const std::string& name : names) {
    if (const auto match = pattern.match(name.substr(base.size()))) {
      files_.push_back({name, is_converted ? stemOf(name) + ".jfr" : name, *match});
    }
  }
  if (files_.empty()) return;
  sortOldestFirst(files_);
  const auto numberOf = [](const SeriesFile& file) { return file.match.number; };
  next_number_ = 1 + numberOf(pattern.wraps() ? files_.back()
                                              : *std::ranges::max_element(files_, {}, numberOf));
}

std::vector<SeriesFile> EarlierRuns::recordings() const {
  std::vector<SeriesFile> found;
  std::set<std::uint64_t> running_pids;
  for (const SeriesFile& file : files_) {
    const std::optional<RecordingProbe> recording = probeRecording(file.recording);
    if (!recording) continue;
    if (recording->is_finished || !isLocked(file.recording)) {
      found.push_back(file);
    } else if (file.match.pid != 0) {
      running_pids.insert(file.match.pid);
    }
  }
  std::erase_if(found, [&](const auto& file) { return running_pids.contains(file.match.pid); });
  return found;
}

}  // namespace jloupe::agent
