#include "agent/sources/calls/calibration.h"

#include <algorithm>
#include <array>

#include "agent/jvmti/calls.h"

namespace jloupe::agent {
namespace {

constexpr int kRoundsOfBatch = 200;
constexpr std::size_t kBatches = 64;

using TicksBySite = std::array<std::int64_t, static_cast<std::size_t>(OwnSite::Count)>;

TicksBySite readOwnSites(const CallTree& tree) {
  TicksBySite ticks{};
  for (TreeOffset offset = tree.root; offset != 0;) {
    const auto& node = TreeMemory::at<CallNode>(offset);
    const auto site = static_cast<std::size_t>(node.site());
    if (site < ticks.size()) ticks[site] += node.ticks.get();
    offset = node.next.get();
  }
  return ticks;
}

}  // namespace

ProbeCosts measureProbe(JNIEnv* env, const Probe& probe, CallTrees& trees) {
  const LocalFrame frame(env);
  probe.exercise(env, 1);
  jthread self = nullptr;
  if (probe.jvmti()->GetCurrentThread(&self) != JVMTI_ERROR_NONE) return {};
  const CallTree* tree = trees.find(probe.idOf(env, self));
  if (tree == nullptr) return {};

  std::array<TicksBySite, kBatches + 1> readings{readOwnSites(*tree)};
  for (std::size_t batch = 0; batch < kBatches; ++batch) {
    probe.exercise(env, kRoundsOfBatch);
    readings[batch + 1] = readOwnSites(*tree);
  }
  if (tree->stamp.get() == 0) return {};  // It was closed meanwhile.
  const auto medianOf = [&](OwnSite own) {
    const auto site = static_cast<std::size_t>(own);
    std::array<std::int64_t, kBatches> ticks{};
    for (std::size_t batch = 0; batch < kBatches; ++batch) {
      ticks[batch] = readings[batch + 1][site] - readings[batch][site];
    }
    std::ranges::sort(ticks);
    return static_cast<double>(ticks[kBatches / 2]) / kRoundsOfBatch;
  };
  return {medianOf(OwnSite::Callee), medianOf(OwnSite::Caller), medianOf(OwnSite::Allocator)};
}

}  // namespace jloupe::agent
