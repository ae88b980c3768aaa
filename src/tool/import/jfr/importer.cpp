#include "tool/import/jfr/importer.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>

#include "tool/import/jfr/format/constants.h"
#include "tool/import/jfr/readers/event_readers.h"
#include "tool/import/jfr/readers/jvm_information.h"
#include "tool/import/jfr/stacks/constructor_frames.h"
#include "tool/import/jfr/weights/joint_recordings.h"
#include "tool/profile/errors.h"

namespace jloupe::tool::jfr_import {
namespace {

bool continues(const Recording& recording, Recorder recorder, const std::optional<Jvm>& jvm) {
  if (recording.recorder != recorder) return false;
  return !jvm || !recording.jvm ||
         (jvm->pid == recording.jvm->pid && jvm->start_millis == recording.jvm->start_millis);
}

// A chunk whose stacks other threads scan while its events are read, and resolve during the next.
struct OpenChunk : IndexedChunk {
  explicit OpenChunk(IndexedChunk indexed)
      : IndexedChunk(std::move(indexed)), resolver(*chunk.metadata, constants) {}

  StackResolver resolver;
  std::optional<EventReaders> readers;
  RecordingId recording{};
  std::vector<SampleOrigin> origins;
  std::vector<std::size_t> first_samples;  // By track, as are the ends.
  std::vector<std::size_t> end_samples;
  // Last, so that they are waited for first.
  std::future<void> scanned;
  std::future<IdVector<StackId, StackId>> resolved;
};

std::vector<std::size_t> sampleCounts(const Profile& profile) {
  std::vector<std::size_t> counts;
  counts.reserve(profile.tracks.size());
  for (const Track& track : profile.tracks) counts.push_back(track.samples.size());
  return counts;
}

// JFR files may be joined with `cat`, so one file may hold several recordings.
class Importer {
 public:
  Importer(Input& input, Profile& profile, Archive* archive, SeenEvents& seen)
      : input_(input), profile_(profile), archive_(archive), seen_(seen) {}

  std::optional<Repetition> run(IndexedChunks ahead) {
    try {
      if (ahead.empty()) readChunks();
      for (IndexedChunk& chunk : ahead) readChunk([&] { return std::move(chunk); });
    } catch (const Failure&) {
      closeChunk();  // Its samples stay in the profile when a folder's file is left out.
      throw;
    }
    closeChunk();
    if (repetition_) repetition_->is_whole = states_.empty();
    if (states_.empty() && !repetition_) {
      throw Failure(
          fmt::format("{} is cut or corrupt, and no part of it can be read.", input_.name()),
          "If it is a copy, copy it again. If it is still being recorded, wait or stop that.");
    }
    if (states_.empty()) return repetition_;
    joinRecorders();
    reportDamage();
    return repetition_;
  }

 private:
  void readChunks() {
    ChunkReader reader(input_, damage_);
    while (std::optional<Chunk> chunk = reader.next()) {
      readChunk([&] { return IndexedChunk(std::move(*chunk), input_, damage_); });
    }
  }

  void readChunk(absl::FunctionRef<IndexedChunk()> index) {
    try {
      auto next = std::make_unique<OpenChunk>(index());
      const std::optional<Jvm> jvm = jvmOf(next->chunk, next->constants);
      if (!keepNewEvents(*next, jvm)) return;
      OpenChunk& open = *next;
      // The other cores are busy with the next files if this one was read ahead.
      const auto policy =
          open.stacks ? std::launch::deferred : std::launch::async | std::launch::deferred;
      open.scanned = std::async(policy, [&open, naming = profile_.naming] {
        if (!open.stacks) open.stacks.emplace(open.chunk, open.constants, open.recorder, naming);
      });
      readEvents(open, jvm);
      closeChunk();
      open_ = std::move(next);
      open.resolved = std::async(policy, [&open, this] {
        open.scanned.get();
        return open.resolver.resolveRequests(open.stacks.value(), profile_.naming, profile_.stacks);
      });
    } catch (const Malformed&) {
      damage_.corrupt = true;
    }
  }

  [[nodiscard]] bool continuesLast(Recorder recorder, const std::optional<Jvm>& jvm) const {
    return !states_.empty() && !states_.back().ended &&
           continues(profile_.recordings[states_.back().id], recorder, jvm);
  }

  // False if the chunk has nothing that was not read before.
  bool keepNewEvents(OpenChunk& open, const std::optional<Jvm>& jvm) {
    const std::optional<Repetition> repetition = seen_.removeFrom(
        open.chunk, open.constants, open.recorder, jvm ? jvm->pid : 0, input_.name());
    if (!repetition_) repetition_ = repetition;
    if (!repetition || !repetition->is_whole) return true;
    // The recording goes on in the other copy, so it has not broken off.
    if (continuesLast(open.recorder, jvm)) {
      profile_.recordings[states_.back().id].finished = states_.back().ended = true;
    }
    return false;
  }

  void readEvents(OpenChunk& open, const std::optional<Jvm>& jvm) {
    const Chunk& chunk = open.chunk;
    const Recorder recorder = open.recorder;
    // Such a chunk adds the JDK's events to jloupe's recording before it, and changes nothing else.
    const bool is_beside = chunk.metadata->standsBeside() && !states_.empty();
    if (!is_beside && !continuesLast(recorder, jvm)) {
      Recording next;
      next.file = input_.name();
      next.recorder = recorder;
      states_.emplace_back(profile_.recordings.add(std::move(next)), recorder);
    }
    RecordingState& state = states_.back();
    Recording& recording = profile_.recordings[state.id];
    if (!is_beside) {
      if (jvm) recording.jvm = jvm;
      recording.start = std::min(recording.start, chunk.clock.start);
      recording.end = std::max(recording.end, chunk.clock.start + chunk.duration);
    }

    open.recording = state.id;
    open.first_samples = sampleCounts(profile_);
    open.readers.emplace(ChunkContext{.chunk = chunk,
                                      .constants = open.constants,
                                      .state = state,
                                      .profile = profile_,
                                      .damage = damage_,
                                      .origins = archive_ == nullptr ? nullptr : &open.origins},
                         open.resolver);
    open.readers->read();
    open.end_samples = sampleCounts(profile_);
    open.first_samples.resize(open.end_samples.size());
    if (is_beside) return;
    if (recorder == Recorder::Jdk) {
      state.jdk_weights.correct(
          {chunk, open.constants, state.settings, profile_, open.first_samples});
    }
    recording.finished = recorder == Recorder::Jloupe ? state.ended : chunk.finished;
  }

  void closeChunk() {
    const std::unique_ptr<OpenChunk> open = std::move(open_);
    if (!open) return;
    const IdVector<StackId, StackId> resolved = open->resolved.get();
    for (std::size_t track = 0; track < open->end_samples.size(); ++track) {
      std::vector<Sample>& samples = profile_.tracks[track].samples;
      const std::span own =
          std::span(samples).first(open->end_samples[track]).subspan(open->first_samples[track]);
      for (Sample& sample : own) sample.stack = resolved[sample.stack];
      if (profile_.tracks[track].kind().is_made_in_constructor)
        dropConstructorFrames(own, profile_);
    }
    open->readers->finish(resolved);
    if (archive_ == nullptr) return;
    auto copy = std::make_unique<const std::string>(open->chunk.bytes);
    open->chunk.bytes = *copy;
    archive_->push_back(
        {std::move(copy), std::move(open->chunk), open->recording, std::move(open->origins)});
  }

  void joinRecorders() {
    std::vector<RecordingId> ids;
    ids.reserve(states_.size());
    for (const RecordingState& state : states_) ids.push_back(state.id);
    shareJvms(ids, profile_);
    // A file that is rewritten keeps both recorders' events, and knows its samples by their places.
    if (archive_ == nullptr) dropDoubledSamples(ids, profile_);
  }

  void reportDamage() {
    if (damage_.torn || input_.endedBadly()) {
      profile_.warn({"torn-file", fmt::format("{} breaks off in the middle of a write. What was "
                                              "complete was read; converting it to .jfr "
                                              "repairs it for other tools.",
                                              input_.name())});
    }
    if (damage_.corrupt) {
      profile_.warn(
          {"corrupt-file", fmt::format("Parts of {} are corrupt and were skipped. Samples "
                                       "may be missing or wrong.",
                                       input_.name())});
    }
  }

  Input& input_;
  Profile& profile_;
  Archive* archive_;
  SeenEvents& seen_;
  std::optional<Repetition> repetition_;  // The first.
  Damage damage_;
  std::deque<RecordingState> states_;  // An open chunk may be of the one before the last.
  std::unique_ptr<OpenChunk> open_;
};

}  // namespace

bool looksLikeJfr(std::string_view first_bytes) {
  return first_bytes.starts_with(kMagic);
}

std::optional<Repetition> importJfr(Input& input, Profile& profile, Archive* archive,
                                    SeenEvents& seen, IndexedChunks ahead) {
  if (const std::string_view start = input.peek(8); start.size() == 8) {
    Cursor cursor(start.substr(kMagic.size()));
    const std::uint64_t major = cursor.bigEndian(2);
    const std::uint64_t minor = cursor.bigEndian(2);
    if (major != 1 && major != 2) {
      throw Failure(fmt::format("{} is in JFR format {}.{}, and jloupe reads 1.x and 2.x.",
                                input.name(), major, minor),
                    major == 0 ? "Oracle JDK 7 and 8 wrote it. JDK Mission Control opens it."
                               : "It is corrupt, or needs a newer jloupe.");
    }
  }
  return Importer(input, profile, archive, seen).run(std::move(ahead));
}

}  // namespace jloupe::tool::jfr_import
