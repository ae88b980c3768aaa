#include "agent/sources/calls/call_encoder.h"

#include <cmath>

#include "agent/sources/calls/trees/stopwatch.h"
#include "common/events/schema/call_events.h"
#include "common/events/schema/context_events.h"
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
  schema::write(events_, schema::CallCounting{.start_time = time,
                                              .is_timed = options.is_timed,
                                              .counts_allocations = options.counts_allocations,
                                              .node_budget = options.node_budget,
                                              .cost_in_callee = picosecondsOf(costs.in_callee),
                                              .cost_in_caller = picosecondsOf(costs.in_caller)});
  putClasses(time);
  reader_.takeChanges(costs, [&](const ThreadDescription& description, std::span<NodeShape> nodes,
                                 std::span<const NodeChange> changes) {
    if (!threads_.empty() && !matchesAnyGlob(threads_, description.name)) return;
    const ConstantId thread = constants_.thread(description);
    if (description.java_id == 0) {
      schema::write(events_,
                    schema::ThreadRole{
                        .start_time = time, .thread = thread, .role = roleName(description.role)});
    }
    for (const auto& [node, calls, net, waiting, has_folded] : changes) {
      const std::uint64_t id = idOf(nodes, node, time);
      schema::write(events_, schema::Calls{.start_time = time,
                                           .thread = thread,
                                           .node = id,
                                           .calls = calls,
                                           .net_time = net,
                                           .waiting_time = waiting,
                                           .has_folded = has_folded});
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
    schema::write(events_, schema::CallNode{.start_time = time,
                                            .node = node.written_as,
                                            .parent = nodes[node.parent].written_as,
                                            .site = node.site,
                                            .is_flat = node.is_flat});
  }
  return nodes[index].written_as;
}

void CallEncoder::putSite(SiteId id, jfr::Ticks time) {
  const auto [loader, holder, site] = calls_.catalog().find(id);
  const std::string_view descriptor = site.descriptor.empty() ? "()V" : site.descriptor;
  schema::write(
      events_,
      schema::CallSite{.start_time = time,
                       .site = id,
                       .method = constants_.method({holder, site.name, descriptor, site.modifiers}),
                       .line = site.line,
                       .loader = loader,
                       .allocated = site.allocated.empty() ? ConstantId::None
                                                           : constants_.holder(site.allocated)});
}

void CallEncoder::putClasses(jfr::Ticks time) {
  for (const LoaderSummary& loader : calls_.log().loadersSince(loaders_version_)) {
    const auto [instrumented, skipped, not_selected] = loader.classes;
    schema::write(events_, schema::CallLoader{.start_time = time,
                                              .loader = loader.id,
                                              .type = loader.type,
                                              .name = loader.name,
                                              .instrumented = instrumented,
                                              .skipped = skipped,
                                              .not_selected = not_selected,
                                              .packages = listOfPackages(loader)});
  }
  for (const auto& [loader, name, reason, kind] : calls_.log().omissionsFrom(omissions_)) {
    schema::write(events_, schema::SkippedCode{.start_time = time,
                                               .loader = loader,
                                               .name = name,
                                               .reason = constants_.symbol(reason),
                                               .kind = nameOf(kind)});
  }
}

}  // namespace jloupe::agent
