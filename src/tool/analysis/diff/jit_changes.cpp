#include "tool/analysis/diff/jit_changes.h"

#include <algorithm>

#include "tool/analysis/jit/jit_table.h"
#include "tool/analysis/jit/jit_words.h"
#include "tool/profile/java_types.h"

namespace jloupe::tool {
namespace {

constexpr double kLeastChangedShare = 0.03;

// A megamorphic call names an interface's method, and an inlined one some class's.
std::string calleeKeyOf(std::string_view method) {
  return std::string(classAndNameOf(method).second);
}

}  // namespace

void JitComparison::addRun(Side side, const Selection& run) {
  Run& treatments = runs_[side].emplace_back();
  all_have_records_ &= hasJitRecords(run.profile());
  if (!all_have_records_) return;
  const Stacks& stacks = run.profile().stacks;
  for (const JitRow& row : hotJitRows(run)) {
    const bool is_call = !row.callees.empty();
    treatments.try_emplace(
        {std::string(stacks[row.method]), is_call ? calleeKeyOf(stacks[row.decision->method]) : ""},
        Treatment{
            .kind = std::string(row.decision == nullptr ? row.code : nameOf(row.decision->reason)),
            .words = describeJitRow(stacks, row, run.track().unit),
            .share = shareOf(row.tally.value, run.total().value)});
  }
  addHealthyCode(run, treatments);
}

// The samples show what was inlined, and what ran in optimized code.
void JitComparison::addHealthyCode(const Selection& run, Run& treatments) {
  const Stacks& stacks = run.profile().stacks;
  std::set<std::pair<MethodId, MethodId>> inlined;
  std::set<MethodId> optimized;
  for (const WeightedStack& stack : run.recordedStacks()) {
    const Stack frames = RunningFrame::of(stacks, stack.frames).frames;
    if (frames.empty() || stacks[frames.front()].kind != FrameKind::Compiled) continue;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      optimized.insert(stacks[frames[i]].method);
      if (i > 0) inlined.emplace(stacks[frames[i - 1]].method, stacks[frames[i]].method);
    }
  }
  for (const auto& [caller, callee] : inlined) {
    treatments.try_emplace({std::string(stacks[caller]), calleeKeyOf(stacks[callee])},
                           Treatment{.kind = "inlined", .words = "inlined"});
  }
  for (const MethodId method : optimized) {
    treatments.try_emplace({std::string(stacks[method]), ""},
                           Treatment{.kind = "optimized", .words = "optimized"});
  }
}

const JitComparison::Treatment* JitComparison::commonTreatment(Side side,
                                                               const Subject& subject) const {
  // In code from before an attach, the samples do not show what was inlined.
  static const Treatment kUnseen{.kind = "unseen", .words = "not seen: inlined, cold or gone"};
  const Treatment* common = nullptr;
  for (const Run& run : runs_[side]) {
    const auto found = run.find(subject);
    const Treatment* own = found == run.end() ? &kUnseen : &found->second;
    if (common != nullptr && common->kind != own->kind) return nullptr;
    common = own;
  }
  return common;
}

std::vector<JitChange> JitComparison::finish() const {
  std::vector<JitChange> changes;
  if (!all_have_records_) return changes;
  Run of_either = runs_[Side::Base].front();
  of_either.insert(runs_[Side::Candidate].front().begin(), runs_[Side::Candidate].front().end());
  for (const auto& [subject, unused] : of_either) {
    const Treatment* base = commonTreatment(Side::Base, subject);
    const Treatment* candidate = commonTreatment(Side::Candidate, subject);
    if (base == nullptr || candidate == nullptr || base->kind == candidate->kind) continue;
    const double share = std::max(base->share, candidate->share);
    const bool is_unknown =
        std::min(base->share, candidate->share) > 0 &&
        (base->kind == nameOf(JitReason::Unknown) || candidate->kind == nameOf(JitReason::Unknown));
    if (share < kLeastChangedShare || is_unknown) continue;
    changes.push_back({.method = subject.first,
                       .callee = subject.second,
                       .base = base->words,
                       .candidate = candidate->words,
                       .share = share});
  }
  std::ranges::stable_sort(changes, std::greater(), &JitChange::share);
  return changes;
}

}  // namespace jloupe::tool
