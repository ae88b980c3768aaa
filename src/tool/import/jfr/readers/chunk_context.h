#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "common/events/schema/field.h"
#include "tool/import/jfr/format/archive.h"
#include "tool/import/jfr/format/constants.h"
#include "tool/import/jfr/other/stated_limits.h"
#include "tool/import/jfr/readers/settings.h"
#include "tool/import/jfr/stacks/method_name.h"
#include "tool/import/jfr/weights/jdk_weights.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::jfr_import {

// The allocation or the release of a native block.
struct AddressUse {
  Instant time;
  std::optional<std::size_t> live_sample;  // Of an allocation: its place in the track.
};

// What the chunks of one recording share.
struct RecordingState {
  RecordingState(RecordingId recording, Recorder recorder) : id(recording), settings(recorder) {}

  RecordingId id;
  Settings settings;
  JdkWeights jdk_weights;
  StatedLimits limits;
  bool ended = false;
  bool has_allocation_samples = false;
  QuotaReading quota_totals{};  // The JDK's last, up to `end`. They count from the cgroup's start.
  absl::flat_hash_map<std::tuple<std::string, std::uint64_t, ThreadRole>, ThreadId> threads;
  // By the agent's ids. Each chunk repeats the code that it samples.
  absl::flat_hash_map<std::uint64_t, CodeId> code;
  absl::flat_hash_map<std::uint64_t, AddressUse> native_addresses;  // The latest of each.
};

// What the readers of one chunk share.
struct ChunkContext {
  const Chunk& chunk;
  const Constants& constants;
  RecordingState& state;
  Profile& profile;
  Damage& damage;
  std::vector<SampleOrigin>* origins;  // Null unless the file is to be rewritten.
  std::uint32_t event_index = 0;       // Of the event that is being read.
  absl::flat_hash_map<std::uint64_t, ThreadRole> stated_roles{};  // By the thread's key.
  absl::flat_hash_map<std::pair<std::uint64_t, std::optional<ThreadRole>>, ThreadId> threads{};
  MethodNamer namer{constants, profile.naming};

  [[nodiscard]] Recording& recording() const { return profile.recordings[state.id]; }

  [[nodiscard]] Instant instantOf(schema::Timestamp time) const {
    return chunk.clock.toInstant(time.ticks);
  }
  [[nodiscard]] Duration lengthOf(schema::TickSpan span) const;  // At most a day.

  // Without `role`, the thread has the one that the recording states for it, or a guess.
  ThreadId threadOf(schema::ThreadRef reference, std::optional<ThreadRole> role = std::nullopt);
};

// Empty for the format's "not available", the smallest long.
inline std::optional<std::uint64_t> amountIn(std::uint64_t field) {
  return static_cast<std::int64_t>(field) < 0 ? std::nullopt : std::optional(field);
}

// Throws Malformed for an amount so large that the sums of a corrupt file could overflow.
std::uint64_t checkedAmount(std::uint64_t amount);
std::uint64_t scaledAmount(std::uint64_t amount, double factor);  // Rounded, and checked so too.

// At most a day, for the same reason.
Duration boundedInterval(std::uint64_t nanoseconds);

}  // namespace jloupe::tool::jfr_import
