#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tool/import/jfr/format/archive.h"
#include "tool/import/jfr/format/constants.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::jfr_import {

// Gathers the call trees of one chunk. Their stacks are made only in fill(), since another thread
// may have the profile's stacks until then.
class CallReader {
 public:
  CallReader(const Constants& constants, Profile& profile)
      : constants_(constants), profile_(profile) {}

  void readSetup(const Record& event, Recording& recording);
  void readLoader(const Record& event, Recording& recording) const;
  void readSkipped(const Record& event, Recording& recording) const;
  void readSite(const Record& event);
  void readNode(const Record& event);
  void readCalls(const Record& event, std::size_t event_index, Instant time, ThreadId thread);

  // Adds the samples. Fills `origins`, if it is given.
  void fill(RecordingId recording, std::vector<SampleOrigin>* origins);

 private:
  static constexpr std::uint32_t kNoParent = UINT32_MAX;

  struct Site {
    std::string holder;
    std::string name;
    std::string descriptor;
    std::string allocated;
    std::int32_t line;
    std::uint32_t loader;
    std::optional<FrameId> frame{};
  };
  struct Node {
    std::uint32_t parent;
    std::uint32_t depth;
    std::uint64_t site;
    bool is_flat;
    StackId stack{};
    LabelSetId labels = kNoLabels;
    std::optional<StackId> waiting_stack{};
  };
  struct Change {
    Instant time;
    std::uint64_t calls;
    std::uint64_t net;
    std::uint64_t waiting;
    std::uint32_t node;
    std::uint32_t event;
    ThreadId thread;
    bool has_folded;
  };

  FrameId frameOf(Site& site, RecordingId recording);
  FrameId plainFrame(std::string_view name, FrameKind kind = FrameKind::Unknown);
  void makeStacks(RecordingId recording);
  StackId waitingStackOf(Node& node);

  const Constants& constants_;
  Profile& profile_;
  absl::flat_hash_map<std::uint64_t, Site> sites_;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> node_by_id_;
  std::vector<Node> nodes_;  // Parents first.
  std::vector<Change> changes_;
};

}  // namespace jloupe::tool::jfr_import
