#include "tool/cli/merged_profile.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "tool/analysis/code/join.h"
#include "tool/analysis/code/native_lines.h"
#include "tool/cli/messages.h"
#include "tool/import/load.h"
#include "tool/import/overlaps.h"
#include "tool/profile/errors.h"

namespace jloupe::tool {
namespace {

Instant earliestStart(std::span<const std::string> files) {
  std::optional<Instant> start;
  for (const std::string& file : files) {
    try {
      start = std::min(start.value_or(Instant::max()), loadProfile({&file, 1}).start());
    } catch (const Failure&) {
      continue;  // The second reading reports it.
    }
  }
  return start.value_or(Instant());
}

void joinAndSay(Profile& profile) {
  if (profile.recordings.size() == 0) return;
  joinCode(profile);
  if (!profile.joined) return;
  const JoinCount& count = *profile.joined;
  say(fmt::format(
      "Matched {} of the {} in generated code{}.", count.matched,
      formatCount(count.all(), "sample"),
      count.ambiguous == 0 ? "" : fmt::format(". {} more are ambiguous", count.ambiguous)));
}

// Only the page decodes JFR types that the user has not named, so that they can be picked there.
OtherEventsRequest requestFor(const Filter& filter, Detail detail) {
  constexpr std::size_t kLabelSetsOfPage = 10'000;
  // `annotate` takes a list of events.
  OtherEventsRequest request{
      .tracks = absl::StrSplit(filter.event, absl::ByAnyChar(", "), absl::SkipEmpty()),
      .keeps_secrets = filter.keeps_arguments};
  for (const auto& [key, globs] : filter.labels) request.named_keys.insert(key);
  if (detail != Detail::Timeline) return request;
  request.has_every_track = filter.event.empty() && filter.states.empty();
  request.most_label_sets = kLabelSetsOfPage;
  return request;
}

Profile loadAndJoin(std::span<const std::string> paths, std::span<const std::string> code,
                    jfr_import::Archive* archive, const OtherEventsRequest& others, Naming naming) {
  if (std::ranges::count(paths, "-") + std::ranges::count(code, "-") > 1) {
    throw UsageError("standard input can be only one of the files.");
  }
  Profile profile = loadProfile(paths, archive, {}, others, naming);
  for (const std::string& log : code) loadCodeLog(log, profile);
  joinAndSay(profile);
  return profile;
}

}  // namespace

Profile loadMerged(std::span<const std::string> paths, std::span<const std::string> code,
                   const Filter& filter, const MergeRequest& request) {
  Detail detail = request.detail;
  OtherEventsRequest others = requestFor(filter, detail);
  if (!request.further_type.empty()) others.tracks.emplace_back(request.further_type);
  if (request.by_key) others.named_keys.insert(*request.by_key);
  Naming naming = filter.naming;
  if (code.empty()) naming.needs = request.needs;
  LibraryFinder libraries(request.libraries);
  const auto prepare = [&](Profile& profile) {
    if (request.has_native_lines) addNativeLines(profile, libraries);
  };
  const std::vector<std::string> files = expandFolders(paths);
  // --from and --to count from the earliest file, which may be the last to be read.
  const bool needs_start = filter.from || filter.to;
  if (files.size() == 1 || detail == Detail::Samples || !code.empty() ||
      (needs_start && !std::ranges::all_of(files, canBeReadTwice))) {
    Profile whole = loadAndJoin(paths, code, nullptr, others, naming);
    prepare(whole);
    return whole;
  }
  // If no sample has the wanted label, the advice names those that each recording has.
  if (detail == Detail::Stacks && !filter.labels.empty()) detail = Detail::Threads;
  naming.needs.instructions = detail == Detail::Timeline;
  SampleSummer summer(filter, detail, needs_start ? earliestStart(files) : Instant());
  const auto sum = [&](Profile& profile) {
    // Filters can only be applied to those once their frames have names.
    if (profile.recordings.size() > 0 && !isSystemProfiler(profile.recordings.begin()->recorder)) {
      prepare(profile);
      summer.takeNewSamples(profile);
    }
  };
  Profile merged = loadProfile(paths, nullptr, sum, others, naming);
  joinAndSay(merged);
  return merged;
}

Profile loadTimedEvents(std::span<const std::string> paths, const Filter& filter,
                        std::span<const std::string> types,
                        const std::optional<std::string>& field) {
  OtherEventsRequest request{.lists = true,
                             .types = {types.begin(), types.end()},
                             .field = field,
                             .needs_times = filter.from || filter.to,
                             .keeps_secrets = filter.keeps_arguments};
  if (field) request.named_keys.insert(labelKeyOfField(*field));
  return loadProfile(paths, nullptr, {}, request, filter.naming);
}

Profile loadJoined(std::span<const std::string> paths, std::span<const std::string> code,
                   jfr_import::Archive* archive, const Filter& filter) {
  return loadAndJoin(paths, code, archive, requestFor(filter, Detail::Samples), filter.naming);
}

void requireSamples(const Profile& profile) {
  if (profile.code_logs.empty()) return;
  throw Failure(fmt::format("{} holds code, and no samples.", profile.code_logs.front().file),
                "Give the samples too, or list the code: jloupe annotate --code LOG");
}

}  // namespace jloupe::tool
