#include "agent/writer/call_events.h"

#include <cmath>

#include "agent/calls/stopwatch.h"
#include "common/options/glob.h"

namespace jloupe::agent {
namespace {

std::int64_t picosecondsOf(double ticks) {
  return std::llround(1000 * ticks * stopwatch::nanosPerTick());
}

std::string listOfPackages(const LoaderSummary& loader) {
  std::vector<std::pair<std::string, std::uint64_t>> packages(loader.packages.begin(),
                                                              loader.packages.end());
  std::ranges::stable_sort(packages, std::greater(), [](const auto& row) { return row.second; });
  std::string list;
  for (const auto& [pattern, classes] : packages) list.append(list.empty() ? "" : ";") += pattern;
  return list;
}

}  // namespace

void CallEncoder::beginChunk() {
  first_node_ = next_node_;
  sites_.clear();
  loaders_version_ = 0;
  omissions_ = 0;
}

void CallEncoder::put(jfr::Ticks time) {
  const CallOptions& options = calls_.options();
  const ProbeCosts costs = calls_.costs();
  events_.putEvent(jfr::TypeId::CallCounting, time, options.is_timed, options.counts_allocations,
                   options.node_budget, picosecondsOf(costs.in_callee),
                   picosecondsOf(costs.in_caller));
  putClasses(time);
  reader_.takeChanges(costs, [&](const ThreadDescription& description, std::span<NodeShape> nodes,
                                 std::span<const NodeChange> changes) {
    if (!threads_.empty() && !matchesAnyGlob(threads_, description.name)) return;
    const ConstantId thread = constants_.thread(description);
    if (description.java_id == 0) {
      events_.putEvent(jfr::TypeId::ThreadRole, time, thread, roleName(description.role));
    }
    for (const auto& [node, calls, net, waiting, has_folded] : changes) {
      const std::uint64_t id = idOf(nodes, node, time);
      events_.putEvent(jfr::TypeId::Calls, time, thread, id, calls, net, waiting, has_folded);
    }
  });
}

std::uint64_t CallEncoder::idOf(std::span<NodeShape> nodes, std::uint32_t index, jfr::Ticks time) {
  std::vector<std::uint32_t> unwritten;
  for (std::uint32_t at = index; at != NodeShape::kRoot && nodes[at].written_as < first_node_;
       at = nodes[at].parent) {
    unwritten.push_back(at);
  }
  for (; !unwritten.empty(); unwritten.pop_back()) {
    NodeShape& node = nodes[unwritten.back()];
    node.written_as = next_node_++;
    if (sites_.insert(node.site).second) putSite(node.site, time);
    events_.putEvent(jfr::TypeId::CallNode, time, node.written_as, nodes[node.parent].written_as,
                     node.site, node.is_flat);
  }
  return nodes[index].written_as;
}

void CallEncoder::putSite(SiteId id, jfr::Ticks time) {
  const auto [loader, holder, site] = calls_.catalog().find(id);
  const std::string_view descriptor = site.descriptor.empty() ? "()V" : site.descriptor;
  events_.putEvent(jfr::TypeId::CallSite, time, id,
                   constants_.method({holder, site.name, descriptor, site.modifiers}), site.line,
                   loader,
                   site.allocated.empty() ? ConstantId::None : constants_.holder(site.allocated));
}

void CallEncoder::putClasses(jfr::Ticks time) {
  for (const LoaderSummary& loader : calls_.log().loadersSince(loaders_version_)) {
    const auto [instrumented, skipped, not_selected] = loader.classes;
    events_.putEvent(jfr::TypeId::CallLoader, time, loader.id, loader.type, loader.name,
                     instrumented, skipped, not_selected, listOfPackages(loader));
  }
  for (const auto& [loader, name, reason] : calls_.log().omissionsFrom(omissions_)) {
    events_.putEvent(jfr::TypeId::SkippedCode, time, loader, name, constants_.symbol(reason));
  }
}

}  // namespace jloupe::agent
