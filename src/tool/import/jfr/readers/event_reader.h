#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "tool/import/jfr/format/archive.h"
#include "tool/import/jfr/format/constants.h"
#include "tool/import/jfr/readers/call_reader.h"
#include "tool/import/jfr/readers/code_reader.h"
#include "tool/import/jfr/readers/settings.h"
#include "tool/import/jfr/readers/stack_resolver.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::jfr_import {

// What the chunks of one recording share.
struct RecordingState {
  RecordingState(RecordingId recording, Settings initial)
      : id(recording), settings(std::move(initial)) {}

  RecordingId id;
  Settings settings;
  bool ended = false;
  bool has_allocation_samples = false;
  absl::flat_hash_map<std::tuple<std::string, std::uint64_t, ThreadRole>, ThreadId> threads;
  KnownCode code;
};

// Adds the events of one chunk to the profile.
class EventReader {
 public:
  EventReader(const Chunk& chunk, const Constants& constants, RecordingState& state,
              Profile& profile, StackResolver& stacks, CallReader& calls, Damage& damage);

  // The new samples hold the resolver's tickets in place of stacks. Fills `origins`, if it is
  // given.
  void read(std::vector<SampleOrigin>* origins);

 private:
  using Handler = void (EventReader::*)(const Record&);

  // How to read one type of event. Field names are looked up once, for samples are many.
  struct Plan {
    Handler handler = nullptr;
    bool is_context = false;  // Says how to read the samples, wherever in the chunk it stands.
    std::uint64_t count = 0;
    std::size_t time = 0, thread = 0, stack = 0, state = 0, batch = 0, period = 0;
    std::size_t weight = 0, address = 0, code = 0, index = 0;
  };
  struct Destination {
    std::size_t track;
    Unit unit;
    std::uint64_t interval;  // In the unit. 0 if unknown.
    ThreadState state = ThreadState::Unknown;
    LabelSetId labels = kNoLabels;
  };
  struct LastSample {
    std::uint64_t ticks;
    std::uint64_t thread_key;
    Destination destination;
  };

  Plan& planFor(const Type& type);
  void handle(std::size_t event_index, const Plan& plan);
  Destination destinationOf(const Record& sample);
  // Without `role`, the one that the recording states for the thread, or a guess.
  ThreadId threadOf(const Record& event, std::optional<ThreadRole> role = std::nullopt);
  ThreadId sampledThreadOf(const Record& sample, Instant time);
  [[nodiscard]] std::pair<Instant, Instant> spanOf(const Record& event) const;
  void readPlace(const Record& event, Sample& sample) const;
  void setWeight(Sample& sample, std::uint64_t weight, const Destination& destination) const;
  // A wait may have begun before the recording, and a live object is older than its file.
  void addSample(std::size_t track, const Sample& sample, bool sets_span = true);
  void addWallBatch(const Destination& destination, Sample batch);
  Sample* sampleBefore(const Record& detail);  // The one that it adds to, or null.
  const std::string& classOf(const Record& event, std::string_view field);
  Destination objectDestination(std::string_view event, Unit unit);
  void addObjectSample(const Record& event, const Destination& destination, const std::string& type,
                       std::uint64_t weight);
  void addObjectCount(std::uint64_t objects);
  void noteOrigin(std::size_t track);

  void readSetting(const Record& event);
  void readRecording(const Record& event);
  void readProperty(const Record& event);
  void readImported(const Record& event);
  void readThreadRole(const Record& event);
  void readSample(const Record& event);
  void readSampleDetail(const Record& event);
  void readPerfEvent(const Record& event);
  void readPerfSample(const Record& event);
  void readSource(const Record& event);
  void readAllocationSample(const Record& event);
  void readTlabAllocation(const Record& event);
  void readLiveObject(const Record& event);
  void readLiveSurvey(const Record& event);
  void readSurvivor(const Record& event);
  void readSurvivorGone(const Record& event) { gone_survivors_.insert(event.number("id")); }
  void readOldObject(const Record& event);
  void readLockWait(const Record& event);
  void readEstimate(const Record& event);
  void readDroppedSamples(const Record& event);
  void readCpuUsage(const Record& event);
  void readThreadCpu(const Record& event);
  void readCpuReading(const Record& event);
  void readEventCount(const Record& event);
  void readVmReading(const Record& event);
  void readJdkHeapSummary(const Record& event);
  void readGcPause(const Record& event);
  void readCallSetup(const Record& event) { calls_.readSetup(event, recording_); }
  void readCallLoader(const Record& event) { calls_.readLoader(event, recording_); }
  void readSkippedCode(const Record& event) { calls_.readSkipped(event, recording_); }
  void readCallSite(const Record& event) { calls_.readSite(event); }
  void readCallNode(const Record& event) { calls_.readNode(event); }
  void readCalls(const Record& event);
  void readLostSamples(const Record& event);
  void readJdkLostSamples(const Record& event);
  void readDataLoss(const Record& event);
  void readWarning(const Record& event);
  void readEnd(const Record& event);

  const Chunk& chunk_;
  const Constants& constants_;
  RecordingState& state_;
  Profile& profile_;
  Recording& recording_;
  Damage& damage_;
  StackResolver& stacks_;
  CallReader& calls_;

  absl::flat_hash_map<const Type*, Plan> plans_;
  absl::flat_hash_map<std::pair<const Type*, std::uint64_t>, Destination> destinations_;
  absl::flat_hash_map<std::pair<std::uint64_t, std::optional<ThreadRole>>, ThreadId> threads_;
  absl::flat_hash_map<std::uint64_t, ThreadRole> roles_;
  absl::flat_hash_map<std::uint64_t, Destination> perf_events_;        // By index.
  absl::flat_hash_map<std::uint64_t, const CpuAccountRow*> accounts_;  // By symbol.
  CpuReading cpu_reading_;                                             // Not yet complete.
  absl::flat_hash_map<std::uint64_t, std::string> class_names_;
  absl::flat_hash_set<std::uint64_t> gone_survivors_;
  bool has_final_survey_ = false;
  std::optional<LastSample> last_sample_;
  std::vector<SampleOrigin>* origins_ = nullptr;
  const Plan* plan_ = nullptr;  // Of the event in hand.
  std::size_t event_index_ = 0;
};

}  // namespace jloupe::tool::jfr_import
