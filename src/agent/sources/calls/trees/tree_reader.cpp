#include "agent/sources/calls/trees/tree_reader.h"

#include <algorithm>
#include <cmath>

#include "agent/sources/calls/trees/stopwatch.h"

namespace jloupe::agent {
namespace {

// What was taken is never taken back, so a total that an estimate has overshot waits to catch up.
Nanos takeGrowth(std::int64_t total, std::int64_t& taken) {
  const std::int64_t growth = std::max<std::int64_t>(total - taken, 0);
  taken += growth;
  return Nanos(std::llround(static_cast<double>(growth) * stopwatch::nanosPerTick()));
}

}  // namespace

void TreeReader::takeChanges(const ProbeCosts& costs, const Take& take) {
  std::vector<NodeChange> changes;
  for (const auto& [record, thread, has_ended] : trees_.snapshot()) {
    TreeProgress& progress = progress_[record->tree];
    findNewNodes(*record, progress);
    std::vector<Sums> sums = readSums(*record, progress);
    subtractProbes(costs, progress, sums);
    changes.clear();
    for (std::uint32_t index = 1; index < sums.size(); ++index) {
      const Sums& total = sums[index];
      Sums& taken = progress.nodes[index].taken;
      const NodeChange change{index, total.calls - std::exchange(taken.calls, total.calls),
                              takeGrowth(total.ticks, taken.ticks),
                              takeGrowth(total.waiting_ticks, taken.waiting_ticks),
                              total.has_folded};
      if (std::exchange(taken.has_folded, total.has_folded) != total.has_folded ||
          change.calls > 0 || change.net + change.waiting > Nanos(0)) {
        changes.push_back(change);
      }
    }
    if (!changes.empty()) take(thread, progress.shapes, changes);
    if (!has_ended) continue;
    progress_.erase(record->tree);
    trees_.release(*record);
  }
  takeCountsWithoutNode(take);
}

void TreeReader::findNewNodes(const TreeRecord& record, TreeProgress& progress) const {
  if (progress.nodes.empty()) {
    progress.shapes.push_back({NodeShape::kRoot, SiteId{}, false});
    progress.nodes.push_back({record.root, false});
  }
  while (const TreeOffset offset =
             TreeMemory::at<CallNode>(progress.nodes.back().offset).next.get()) {
    const auto& node = TreeMemory::at<CallNode>(offset);
    const bool is_flat = node.parent() == 0;
    progress.shapes.push_back(
        {is_flat ? NodeShape::kRoot : TreeMemory::at<CallNode>(node.parent()).index, node.site(),
         is_flat});
    progress.nodes.push_back({offset, !catalog_.find(node.site()).site.allocated.empty()});
  }
}

// The open time is read last, and is empty if a probe has run meanwhile.
std::vector<TreeReader::Sums> TreeReader::readSums(const TreeRecord& record,
                                                   const TreeProgress& progress) const {
  const std::int64_t moment = trees_.lastMoment();
  std::vector<Sums> sums;
  sums.reserve(progress.nodes.size());
  for (const NodeProgress& known : progress.nodes) {
    const auto& node = TreeMemory::at<CallNode>(known.offset);
    sums.push_back(
        {node.calls.get(), node.ticks.get(), node.waiting_ticks.get(), node.has_folded.get() != 0});
  }
  const auto& tree = TreeMemory::at<CallTree>(record.tree);
  const std::uint32_t current = currentNodeOf(tree).index;
  if (trees_.isTimed() && current != NodeShape::kRoot && current < sums.size()) {
    const stopwatch::OpenTime open = stopwatch::openTime(tree, moment);
    sums[current].ticks += open.ticks;
    sums[current].waiting_ticks += open.waiting_ticks;
  }
  return sums;
}

// A flat node's callers are unknown. On average a call makes one call, so it pays for that itself.
void TreeReader::subtractProbes(const ProbeCosts& costs, const TreeProgress& progress,
                                std::vector<Sums>& sums) {
  for (std::size_t index = 1; index < sums.size(); ++index) {
    const auto times = [&](double cost) {
      return static_cast<std::int64_t>(static_cast<double>(sums[index].calls) * cost);
    };
    const NodeShape& shape = progress.shapes[index];
    if (progress.nodes[index].is_allocation) {
      sums[shape.parent].ticks -= times(costs.of_allocation);
    } else {
      sums[index].ticks -= times(costs.in_callee);
      sums[shape.is_flat ? index : shape.parent].ticks -= times(costs.in_caller);
    }
  }
}

void TreeReader::takeCountsWithoutNode(const Take& take) {
  std::vector<NodeShape> shapes{{NodeShape::kRoot, SiteId{}, false}};
  std::vector<NodeChange> changes;
  for (const auto& [site, calls] : trees_.takeCountsWithoutNode()) {
    changes.push_back({static_cast<std::uint32_t>(shapes.size()), calls, {}, {}, false});
    shapes.push_back({NodeShape::kRoot, site, true});
  }
  if (!changes.empty()) take({.name = "(any thread)"}, shapes, changes);
}

}  // namespace jloupe::agent
