#include "tool/import/jfr/readers/survivors.h"

#include <map>
#include <set>
#include <tuple>

namespace jloupe::tool::jfr_import {
namespace {

constexpr std::uint32_t kDroppedSample = UINT32_MAX;

bool isMarkedAsReplaced(const Sample& sample) {
  return sample.records == 0;
}

// Forgets their surveys.
std::set<RecordingId> takeReplacedRecordings(Profile& profile) {
  using Series = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>;
  std::map<Series, std::pair<Instant, RecordingId>> latest;
  std::set<RecordingId> replaced;
  for (std::size_t index = 0; index < profile.recordings.size(); ++index) {
    const auto id = static_cast<RecordingId>(index);
    const Recording& recording = profile.recordings[id];
    const std::optional<LiveSurvey>& survey = recording.usage.live_survey;
    if (!survey || !recording.jvm) continue;
    std::pair other(survey->time, id);
    const auto [entry, is_first] = latest.try_emplace(
        Series(recording.jvm->pid, recording.jvm->start_millis, survey->series), other);
    if (is_first) continue;
    if (other > entry->second) std::swap(other, entry->second);
    replaced.insert(other.second);
  }
  for (const RecordingId id : replaced) profile.recordings[id].usage.live_survey.reset();
  return replaced;
}

void renumberOrigins(Archive& archive, std::size_t track, std::span<const std::uint32_t> places) {
  for (ArchivedChunk& chunk : archive) {
    for (SampleOrigin& origin : chunk.samples) {
      if (origin.track == track) origin.sample = places[origin.sample];
    }
    std::erase_if(chunk.samples,
                  [](const SampleOrigin& origin) { return origin.sample == kDroppedSample; });
  }
}

}  // namespace

// The recording's samples are the last of their tracks.
void markSurvivorsAsReplaced(Profile& profile, RecordingId recording) {
  for (Track& track : profile.tracks) {
    if (!track.kind().is_snapshot) continue;
    for (auto sample = track.samples.rbegin(); sample != track.samples.rend(); ++sample) {
      if (isMarkedAsReplaced(*sample) || profile.threads[sample->thread].recording != recording)
        break;
      sample->records = 0;
    }
  }
}

void dropReplacedSurvivors(Profile& profile, Archive* archive) {
  if (profile.findTrack(kLiveEvent) == nullptr) return;
  const std::set<RecordingId> replaced = takeReplacedRecordings(profile);
  for (std::size_t track = 0; track < profile.tracks.size(); ++track) {
    if (!profile.tracks[track].kind().is_snapshot) continue;
    std::vector<Sample>& samples = profile.tracks[track].samples;
    std::vector<std::uint32_t> places;
    places.reserve(samples.size());
    std::uint32_t kept = 0;
    for (const Sample& sample : samples) {
      const bool drops =
          isMarkedAsReplaced(sample) || replaced.contains(profile.threads[sample.thread].recording);
      places.push_back(drops ? kDroppedSample : kept);
      if (!drops) samples[kept++] = sample;
    }
    if (kept == samples.size()) continue;
    samples.resize(kept);
    if (archive != nullptr) renumberOrigins(*archive, track, places);
  }
}

}  // namespace jloupe::tool::jfr_import
