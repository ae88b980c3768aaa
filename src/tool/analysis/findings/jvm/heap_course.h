#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tool/analysis/findings/jvm/whole_jvm.h"

namespace jloupe::tool {

// By the program or by a tool, and not by the need for room.
bool wasAskedFor(const Collection& collection);

// How much one JVM's collections left in its heap. After a young collection that includes the old
// generation's garbage, so only one that examined the whole heap tells what the program holds.
class HeapCourse {
 public:
  struct Level {
    Instant time;
    std::uint64_t bytes = 0;
  };

  explicit HeapCourse(const WholeJvm& jvm);

  [[nodiscard]] const std::vector<Collection>& collections() const { return collections_; }
  [[nodiscard]] std::optional<std::uint64_t> maximum() const { return maximum_; }

  // What the program held at that time, if that was nearly all that the heap has room for.
  [[nodiscard]] std::optional<std::uint64_t> heldInFullHeapAt(Instant time) const;

  // The last that is known to hold no old garbage.
  [[nodiscard]] std::optional<Level> lastProof() const;
  // The least that was left from that time on. If the program's data only grows, it held no more.
  // There must be a result.
  [[nodiscard]] std::uint64_t floorFrom(Instant time) const;
  [[nodiscard]] std::size_t resultCount() const { return results_.size(); }
  [[nodiscard]] Instant firstResult() const { return results_.front().end(); }
  // The floor does not rise after this.
  [[nodiscard]] Instant lastFloor() const { return results_[lastWithFloor()].end(); }

 private:
  struct Examination {
    Level held;
    bool is_proof = false;
    bool is_nearly_full = false;
  };

  [[nodiscard]] std::optional<Examination> examinationAt(std::size_t index) const;
  [[nodiscard]] std::size_t resultAt(Instant time) const;  // The last by then, or else the first.
  [[nodiscard]] std::size_t lastWithFloor() const;
  [[nodiscard]] std::uint64_t lowestAmong(std::size_t first, std::size_t count) const;

  std::optional<std::uint64_t> maximum_;
  std::vector<Collection> collections_;  // In the selected time, by their ends.
  std::vector<Collection> results_;      // Those that say what they left.
  std::vector<Examination> examinations_;
};

}  // namespace jloupe::tool
