#include "agent/sources/calls/trees/call_trees.h"

#include <span>
#include <utility>

#include "agent/sources/calls/trees/stopwatch.h"

namespace jloupe::agent {
namespace {

constexpr std::size_t kSmallestTable = 16;
// A tree without calls takes as much memory as this many nodes.
constexpr std::size_t kNodesOfEmptyTree = 3;
// With its part of the tables, and of those that the trees have outgrown.
constexpr std::size_t kBytesPerNode = sizeof(CallNode) + 8 * sizeof(TreeOffset);

std::size_t tableSizeOf(const CallTree& tree) {
  return (tree.last_slot + std::size_t{1}) * sizeof(TreeOffset);
}

}  // namespace

CallTrees::CallTrees(Budget budget, bool is_timed)
    : budget_(budget),
      is_timed_(is_timed),
      memory_((budget.nodes + budget.flat_nodes) * kBytesPerNode + kSmallestPage) {
  if (is_timed) stopwatch::prepare();
}

void CallTrees::close() {
  const std::scoped_lock lock(mutex_);
  if (closed_at_ != 0) return;
  for (const auto& [offset, entry] : trees_) {
    TreeMemory::at<CallTree>(offset).owner.set(0);
    TreeMemory::at<CallTree>(offset).stamp.set(0);
  }
  for (Shared<TreeOffset>& slot : TreeMemory::header().tree_by_thread_id) {
    if (slot.get() != 0) slot.set(0);
  }
  closed_at_ = stopwatch::now();
}

std::int64_t CallTrees::lastMoment() const {
  const std::scoped_lock lock(mutex_);
  return closed_at_ != 0 ? closed_at_ : stopwatch::now();
}

CallTree* CallTrees::find(std::int64_t thread) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_thread_.find(thread);
  return found == by_thread_.end() || closed_at_ != 0 ? nullptr : remember(thread, *found->second);
}

CallTree* CallTrees::remember(std::int64_t thread, const Entry& entry) {
  auto& slots = TreeMemory::header().tree_by_thread_id;
  slots[thread & (slots.size() - 1)].set(entry.record->tree);
  return &TreeMemory::at<CallTree>(entry.record->tree);
}

CallTree* CallTrees::add(const ThreadDescription& thread, TreeKind kind) {
  const std::scoped_lock lock(mutex_);
  if (closed_at_ != 0) return nullptr;
  Entry* entry = nullptr;
  if (kind == TreeKind::Virtual && !idle_virtual_.empty()) {
    entry = idle_virtual_.back();
    idle_virtual_.pop_back();
  } else {
    entry = makeTree(thread, kind);
    if (entry == nullptr) return nullptr;
  }
  by_thread_[thread.java_id] = entry;
  CallTree* tree = remember(thread.java_id, *entry);
  tree->owner.set(~thread.java_id);
  tree->current.set(entry->record->root);
  if (is_timed_) stopwatch::start(*tree);
  return tree;
}

CallTrees::Entry* CallTrees::makeTree(const ThreadDescription& thread, TreeKind kind) {
  if (kind != TreeKind::Own && nodes_ + kNodesOfEmptyTree > budget_.nodes + budget_.flat_nodes) {
    return nullptr;
  }
  const TreeOffset offset = memory_.allocate(sizeof(CallTree));
  const TreeOffset root = memory_.allocate(sizeof(CallNode));
  const TreeOffset table = memory_.allocate(kSmallestTable * sizeof(TreeOffset));
  if (table == 0) return nullptr;
  if (kind != TreeKind::Own) nodes_ += kNodesOfEmptyTree;
  auto& tree = TreeMemory::at<CallTree>(offset);
  tree.stamp.set(offset | memory_.lap());
  tree.mode = is_timed_ ? CallTree::kTimed : 0;
  tree.root = root;
  tree.table = table;
  tree.last_slot = kSmallestTable - 1;
  TreeMemory::at<CallNode>(root).tree = offset;
  Entry& entry = trees_[offset];
  entry.record = std::make_shared<TreeRecord>(TreeRecord{kind, offset, root, root});
  entry.thread =
      kind == TreeKind::Virtual ? ThreadDescription{.name = "(virtual threads)"} : thread;
  return &entry;
}

TreeOffset CallTrees::nodeFor(std::int64_t thread, SiteId site) {
  const std::scoped_lock lock(mutex_);
  TreeRecord& record = *by_thread_.at(thread)->record;
  auto& tree = TreeMemory::at<CallTree>(record.tree);
  const TreeOffset caller = tree.current.get();
  if ((caller & kFlatNode) == 0) {
    auto& parent = TreeMemory::at<CallNode>(caller);
    if (parent.depth < budget_.depth || record.kind == TreeKind::Own) {
      const std::size_t most_nodes = (tree.mode & CallTree::kFolding) != 0 ? 0 : budget_.nodes;
      const TreeOffset node = findOrAdd(record, caller & ~kNodeFlags, site, most_nodes);
      if (node != 0) return node;
      tree.mode |= CallTree::kFolding;
    }
    parent.has_folded.set(1);
  }
  return findOrAdd(record, 0, site, budget_.nodes + budget_.flat_nodes);
}

TreeOffset& CallTrees::slotFor(const CallTree& tree, std::uint64_t key) {
  for (std::uint32_t index = firstSlotOf(key);; ++index) {
    auto& slot =
        TreeMemory::at<TreeOffset>(tree.table + (index & tree.last_slot) * sizeof(TreeOffset));
    if (slot == 0 || TreeMemory::at<CallNode>(slot).key == key) return slot;
  }
}

TreeOffset CallTrees::findOrAdd(TreeRecord& record, TreeOffset parent, SiteId site,
                                std::size_t most_nodes) {
  auto& tree = TreeMemory::at<CallTree>(record.tree);
  const std::uint64_t key = CallNode::keyOf(parent, site);
  if (const TreeOffset known = slotFor(tree, key); known != 0) return known;
  const bool is_own = record.kind == TreeKind::Own;
  if (!is_own && nodes_ >= most_nodes) return 0;
  if (2 * record.node_count > tree.last_slot && !growTable(tree)) return 0;
  const TreeOffset offset = memory_.allocate(sizeof(CallNode));
  if (offset == 0) return 0;
  if (!is_own) ++nodes_;
  auto& node = TreeMemory::at<CallNode>(offset);
  node.key = key;
  node.tree = record.tree;
  node.depth = parent == 0 ? 1 : TreeMemory::at<CallNode>(parent).depth + 1;
  node.index = record.node_count++;
  TreeMemory::at<CallNode>(std::exchange(record.newest_node, offset)).next.set(offset);
  return slotFor(tree, key) = offset | (parent == 0 ? kFlatNode : 0);
}

bool CallTrees::growTable(CallTree& tree) {
  const std::size_t size = tableSizeOf(tree);
  const TreeOffset larger = memory_.allocate(2 * size);
  if (larger == 0) return false;
  const TreeOffset old = std::exchange(tree.table, larger);
  tree.last_slot = 2 * tree.last_slot + 1;
  for (const TreeOffset node :
       std::span(&TreeMemory::at<TreeOffset>(old), size / sizeof(TreeOffset))) {
    if (node != 0) slotFor(tree, TreeMemory::at<CallNode>(node).key) = node;
  }
  memory_.release(old, size);
  return true;
}

void CallTrees::countWithoutNode(SiteId site, std::uint64_t amount) {
  const std::scoped_lock lock(mutex_);
  if (closed_at_ == 0) counts_without_node_[site] += amount;
}

void CallTrees::end(std::int64_t thread) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_thread_.find(thread);
  if (found == by_thread_.end()) return;
  Entry& entry = *found->second;
  by_thread_.erase(found);
  auto& tree = TreeMemory::at<CallTree>(entry.record->tree);
  tree.owner.set(0);
  tree.current.set(entry.record->root);
  auto& slots = TreeMemory::header().tree_by_thread_id;
  slots[thread & (slots.size() - 1)].set(0);
  if (entry.record->kind == TreeKind::Virtual) {
    idle_virtual_.push_back(&entry);
  } else {
    entry.has_ended = true;
  }
}

void CallTrees::rename(const ThreadDescription& thread) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_thread_.find(thread.java_id);
  if (found != by_thread_.end() && found->second->record->kind == TreeKind::Platform) {
    found->second->thread = thread;
  }
}

std::vector<TreeSnapshot> CallTrees::snapshot() const {
  const std::scoped_lock lock(mutex_);
  std::vector<TreeSnapshot> all;
  for (const auto& [offset, entry] : trees_) {
    if (entry.record->kind == TreeKind::Own) continue;
    all.push_back({entry.record, entry.thread, entry.has_ended});
  }
  return all;
}

void CallTrees::release(const TreeRecord& record) {
  const std::scoped_lock lock(mutex_);
  for (TreeOffset node = record.root; node != 0;) {
    memory_.release(std::exchange(node, TreeMemory::at<CallNode>(node).next.get()),
                    sizeof(CallNode));
  }
  const auto& tree = TreeMemory::at<CallTree>(record.tree);
  memory_.release(tree.table, tableSizeOf(tree));
  memory_.release(record.tree, sizeof(CallTree));
  nodes_ -= record.node_count - 1 + kNodesOfEmptyTree;
  trees_.erase(record.tree);
}

std::map<SiteId, std::uint64_t> CallTrees::takeCountsWithoutNode() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(counts_without_node_, {});
}

}  // namespace jloupe::agent
