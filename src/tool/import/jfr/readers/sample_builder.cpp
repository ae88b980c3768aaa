#include "tool/import/jfr/readers/sample_builder.h"

#include <algorithm>

namespace jloupe::tool::jfr_import {

Destination SampleBuilder::destinationOf(std::string_view event, Unit unit) {
  const auto [entry, is_new] = in_.recording().sampling.try_emplace(std::string(event));
  if (is_new) entry->second.clock = event;
  return {.track = in_.profile.trackFor(event, unit), .unit = unit};
}

void SampleBuilder::add(const Sample& sample, SetsSpan sets_span) {
  if (sets_span == SetsSpan::Yes) {
    Recording& recording = in_.recording();
    recording.start = std::min(recording.start, sample.time);
    recording.end = std::max(recording.end, sample.time);
  }
  append(lead_.destination.track, sample);
}

void SampleBuilder::addObjectCount(std::uint64_t objects) {
  Sample sample = last();
  sample.weight = checkedAmount(objects);
  const std::string event = objectsOf(in_.profile.tracks[lead_.destination.track].event);
  append(in_.profile.trackFor(event, Unit::Events), sample);
  if (in_.event_index != lead_.event_index) noteOrigin(in_.event_index, made_.back());
}

bool SampleBuilder::follows(schema::Timestamp time, schema::ThreadRef thread) {
  if (made_.empty() || lead_.ticks != time.ticks || lead_.thread_key != thread.key) return false;
  if (in_.origins == nullptr) return true;
  for (const Place place : made_) noteOrigin(in_.event_index, place);
  return true;
}

void SampleBuilder::append(std::size_t track, const Sample& sample) {
  std::vector<Sample>& samples = in_.profile.tracks[track].samples;
  made_.push_back({static_cast<std::uint32_t>(track), static_cast<std::uint32_t>(samples.size())});
  // A new page costs more than a sample's decoding does, and one that is never touched is free.
  constexpr std::size_t kMostForQuickGrowth = 1 << 20;
  if (samples.size() == samples.capacity() && samples.size() < kMostForQuickGrowth) {
    samples.reserve(8 * samples.size());
  }
  samples.push_back(sample);
  noteOrigin(lead_.event_index, made_.back());
}

void SampleBuilder::noteOrigin(std::uint32_t event_index, Place place) {
  if (in_.origins != nullptr) in_.origins->push_back({event_index, place.track, place.index});
}

}  // namespace jloupe::tool::jfr_import
