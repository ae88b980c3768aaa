#pragma once

#include <array>
#include <cstddef>

#include "agent/arch/address.h"
#include "agent/sources/calls/trees/tree_layout.h"

namespace jloupe::agent {

// The memory of one recording's trees. All recordings share 4 GB of addresses, which are never
// unmapped, and each takes the part after the last one's. So a thread that is in the middle of a
// probe when a recording ends harms nothing.
class TreeMemory {
 public:
  explicit TreeMemory(std::size_t size);  // At most 1 GB. Throws std::bad_alloc.
  ~TreeMemory();                          // Gives the pages back.
  TreeMemory(const TreeMemory&) = delete;
  TreeMemory& operator=(const TreeMemory&) = delete;

  // `size` is a power of two, 64 or more. The bytes are zero. Returns 0 if there is no room.
  TreeOffset allocate(std::size_t size);
  void release(TreeOffset block, std::size_t size);

  // From 1 to 63. It tells this recording from earlier ones that had the same part.
  [[nodiscard]] TreeOffset lap() const { return lap_; }

  // The static functions work only once a TreeMemory has been made.
  static Address base() { return first_address; }
  static TreeHeader& header() { return at<TreeHeader>(0); }
  // It drops a node's flags.
  template <typename T>
  static T& at(TreeOffset offset) {
    return *reinterpret_cast<T*>(first_address + (offset & ~kNodeFlags));
  }

 private:
  void clear() const;

  static inline Address first_address = 0;

  std::size_t begin_;
  std::size_t end_;
  std::size_t used_until_;
  TreeOffset lap_;
  std::array<TreeOffset, 32> free_by_log2_{};  // Each block starts with the next one's offset.
};

}  // namespace jloupe::agent
