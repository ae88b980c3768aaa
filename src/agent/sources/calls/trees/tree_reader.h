#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "agent/os/clocks.h"
#include "agent/sources/calls/catalog.h"
#include "agent/sources/calls/trees/call_trees.h"

namespace jloupe::agent {

// What one probed call adds to the time of its own node and of its caller's, and what counting an
// allocation adds. In ticks.
struct ProbeCosts {
  double in_callee = 0;
  double in_caller = 0;
  double of_allocation = 0;
};

struct NodeShape {
  static constexpr std::uint32_t kRoot = 0;

  std::uint32_t parent;  // Its index in the tree.
  SiteId site;
  bool is_flat;
  std::uint64_t written_as = 0;  // For whoever takes the changes.
};

// What a node has gained.
struct NodeChange {
  std::uint32_t node;
  std::uint64_t calls;
  Nanos net;
  Nanos waiting;
  bool has_folded;
};

// Reads the trees while their threads run on. For one thread.
class TreeReader {
 public:
  using Take = std::function<void(const ThreadDescription&, std::span<NodeShape> nodes,
                                  std::span<const NodeChange> changes)>;

  TreeReader(CallTrees& trees, const Catalog& catalog) : trees_(trees), catalog_(catalog) {}

  // Since the last call, with the calls that are open and without the probes' own time.
  void takeChanges(const ProbeCosts& costs, const Take& take);

 private:
  struct Sums {
    std::uint64_t calls = 0;
    std::int64_t ticks = 0;
    std::int64_t waiting_ticks = 0;
    bool has_folded = false;
  };
  struct NodeProgress {
    TreeOffset offset;
    bool is_allocation;
    Sums taken{};
  };
  struct TreeProgress {
    std::vector<NodeShape> shapes;
    std::vector<NodeProgress> nodes;
  };

  void findNewNodes(const TreeRecord& record, TreeProgress& progress) const;
  [[nodiscard]] std::vector<Sums> readSums(const TreeRecord& record,
                                           const TreeProgress& progress) const;
  static void subtractProbes(const ProbeCosts& costs, const TreeProgress& progress,
                             std::vector<Sums>& sums);
  void takeCountsWithoutNode(const Take& take);

  CallTrees& trees_;
  const Catalog& catalog_;
  std::map<TreeOffset, TreeProgress> progress_;
};

}  // namespace jloupe::agent
