#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "agent/classfile/probe_calls.h"

// The memory that the probe and the agent share. java/probe/JloupeProbe1.java has the same offsets.
// Only a tree's own thread writes to it and to its nodes, so no count needs a lock.

namespace jloupe::agent {

using classfile::SiteId;

// From the start of the memory, to a multiple of 64. 0 leads to bytes that any stale probe may
// write.
using TreeOffset = std::uint32_t;

// In the low bits of a node's offset.
inline constexpr TreeOffset kInSuperCall = 1;
inline constexpr TreeOffset kFlatNode = 2;  // It stands for all calls of its site, from anywhere.
inline constexpr TreeOffset kNodeFlags = kInSuperCall | kFlatNode;

// A value that one thread writes while another reads it.
template <typename T>
class Shared {
 public:
  [[nodiscard]] T get() const { return value_.load(std::memory_order_acquire); }
  void set(T value) { value_.store(value, std::memory_order_release); }
  void add(T amount) { set(get() + amount); }

 private:
  std::atomic<T> value_;
};

struct TreeHeader {
  std::array<std::byte, 64> no_tree;
  std::array<Shared<TreeOffset>, 1 << 16> tree_by_thread_id;  // A cache.
};

struct alignas(64) CallNode {
  std::uint64_t key;
  Shared<std::uint64_t> calls;  // Or objects, for an allocation.
  TreeOffset tree;
  Shared<std::int32_t> has_folded;  // Some of its callees were counted in flat nodes.

  // The probe does not use the rest.
  Shared<std::int64_t> ticks;  // While it was the current node.
  Shared<std::int64_t> waiting_ticks;
  Shared<TreeOffset> next;  // The one that the tree got after it.
  std::uint32_t index;      // In that order.
  std::uint32_t depth;

  static constexpr std::uint64_t keyOf(TreeOffset parent, SiteId site) {
    return std::uint64_t{parent} << 32 | static_cast<std::uint32_t>(site);
  }
  [[nodiscard]] TreeOffset parent() const { return key >> 32; }  // 0 for a root or a flat node.
  [[nodiscard]] SiteId site() const { return static_cast<SiteId>(key & UINT32_MAX); }
};

struct alignas(64) CallTree {
  enum Mode : std::uint8_t { kTimed = 1, kFolding = 2 };

  Shared<std::int64_t> owner;  // The complement of the thread's id. 0 stops new calls.
  Shared<TreeOffset> current;
  std::int32_t expected_super;
  Shared<TreeOffset> stamp;  // Its offset and the memory's lap. 0 stops the calls that are open.
  TreeOffset table;          // Its nodes by key, with linear probing.
  std::uint32_t last_slot;
  std::int32_t mode;

  // The probe does not use the rest.
  TreeOffset root;
  Shared<std::int32_t> os_thread;  // 0 while a virtual thread has no carrier.
  Shared<std::int64_t> charged_until;
  Shared<std::int64_t> cpu_read_at;  // In ticks, as are the two around it.
  Shared<std::int64_t> cpu_then;
};

// No node has its own offset where a tree has its stamp, so no stale token fits a node.
static_assert(offsetof(CallNode, tree) == 16 && offsetof(CallTree, stamp) == 16);
static_assert(offsetof(CallNode, has_folded) == 20 && sizeof(CallNode) == 64);
static_assert(offsetof(CallTree, mode) == 28 && sizeof(CallTree) == 64);

constexpr std::uint32_t firstSlotOf(std::uint64_t key) {
  return (static_cast<std::uint32_t>(key >> 32) * 0x9e3779b1 +
          static_cast<std::uint32_t>(key) * 0x85ebca6b) >>
         8;
}

}  // namespace jloupe::agent
