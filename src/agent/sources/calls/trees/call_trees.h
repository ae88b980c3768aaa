#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "agent/sources/calls/trees/tree_memory.h"
#include "agent/store/thread_description.h"

namespace jloupe::agent {

enum class TreeKind : std::uint8_t {
  Platform,
  Virtual,  // When its thread ends, the next virtual thread goes on with it.
  Own,      // The profiler's. It is outside the budget, and is not written.
};

// What the agent keeps beside a tree.
struct TreeRecord {
  TreeKind kind;
  TreeOffset tree;
  TreeOffset root;
  TreeOffset newest_node;
  std::uint32_t node_count = 1;
};

struct TreeSnapshot {
  std::shared_ptr<const TreeRecord> record;  // Only its first three fields may be read.
  ThreadDescription thread;
  bool has_ended;
};

inline CallNode& currentNodeOf(const CallTree& tree) {
  return TreeMemory::at<CallNode>(tree.current.get());
}

// A tree of calls for each thread, within a budget. Past `nodes`, a thread counts new paths in one
// flat node per site. Past `flat_nodes` more, all threads share one counter per site. This is all
// that the probe does not do itself.
class CallTrees {
 public:
  struct Budget {
    std::size_t nodes;
    std::size_t flat_nodes;
    std::size_t depth;  // Deeper calls go to flat nodes too.
  };

  CallTrees(Budget budget, bool is_timed);  // Throws std::bad_alloc.

  [[nodiscard]] bool isTimed() const { return is_timed_; }

  // The probes count nothing from now on.
  void close();
  // In ticks: now, or when it was closed.
  [[nodiscard]] std::int64_t lastMoment() const;

  // These are for the thread with that id. Null if it has no tree, or there is no room for one.
  CallTree* find(std::int64_t thread);
  CallTree* add(const ThreadDescription& thread, TreeKind kind);
  // Under the current node, with its flags. 0 if there is no room.
  TreeOffset nodeFor(std::int64_t thread, SiteId site);
  void countWithoutNode(SiteId site, std::uint64_t amount);
  void end(std::int64_t thread);

  void rename(const ThreadDescription& thread);

  // For the writer. A tree that has ended stays until it is released.
  [[nodiscard]] std::vector<TreeSnapshot> snapshot() const;
  void release(const TreeRecord& record);
  std::map<SiteId, std::uint64_t> takeCountsWithoutNode();

 private:
  struct Entry {
    std::shared_ptr<TreeRecord> record;
    ThreadDescription thread;
    bool has_ended = false;
  };

  Entry* makeTree(const ThreadDescription& thread, TreeKind kind);
  static CallTree* remember(std::int64_t thread, const Entry& entry);
  static TreeOffset& slotFor(const CallTree& tree, std::uint64_t key);
  TreeOffset findOrAdd(TreeRecord& record, TreeOffset parent, SiteId site, std::size_t most_nodes);
  bool growTable(CallTree& tree);

  const Budget budget_;
  const bool is_timed_;
  TreeMemory memory_;

  mutable std::mutex mutex_;
  std::map<TreeOffset, Entry> trees_;
  std::unordered_map<std::int64_t, Entry*> by_thread_;
  std::vector<Entry*> idle_virtual_;
  std::map<SiteId, std::uint64_t> counts_without_node_;
  std::size_t nodes_ = 0;
  std::int64_t closed_at_ = 0;
};

}  // namespace jloupe::agent
