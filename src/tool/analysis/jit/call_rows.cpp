// The rows of calls that stayed calls. A call's time is that in its dispatch stub and in its
// callee's own frame, so no sample is in two rows.

#include <absl/container/flat_hash_map.h>
#include <absl/types/span.h>

#include <algorithm>

#include "common/events/jit_reason.h"
#include "tool/analysis/jit/jit_table.h"
#include "tool/profile/java_types.h"

namespace jloupe::tool {
namespace {

using TimeByClass = std::map<std::string, std::uint64_t, std::less<>>;

struct CallSum {
  JitRow row;
  std::map<const JitDecision*, std::uint64_t> by_decision{};
  TimeByClass in_stubs{};    // By the receiver's class.
  TimeByClass in_callees{};  // By the class that declares the method.
};

// Where the receivers mostly inherit the method, the class that declares it is none of theirs.
std::vector<ReceiverShare> receiversOf(const CallSum& sum) {
  std::uint64_t of_heirs = 0;
  for (const auto& [type, time] : sum.in_stubs)
    of_heirs += sum.in_callees.contains(type) ? 0 : time;
  TimeByClass times = sum.in_stubs;
  if (2 * of_heirs <= sum.row.dispatch) {
    for (const auto& [type, time] : sum.in_callees) times[type] += time;
  }
  std::uint64_t all = 0;
  for (const auto& [type, time] : times) all += time;
  std::vector<ReceiverShare> receivers;
  receivers.reserve(times.size());
  for (const auto& [type, time] : times) receivers.push_back({type, shareOf(time, all)});
  std::ranges::stable_sort(receivers, std::greater(), &ReceiverShare::share);
  return receivers;
}

class CallRows {
 public:
  explicit CallRows(const Selection& selection)
      : selection_(selection), stacks_(selection.profile().stacks) {
    for (const JitRecord* record : jitRecordsOf(selection)) {
      for (const JitDecision& decision : record->decisions) {
        if (decision.place) by_place_[keyOf(stacks_[*decision.place])].push_back(&decision);
      }
    }
  }

  void addTo(std::vector<JitRow>& rows) {
    if (by_place_.empty()) return;
    for (const WeightedStack& stack : selection_.recordedStacks()) addStack(stack);
    for (const Sample* sample : selection_.samples()) {
      if (sample->labels == kNoLabels) continue;
      const auto dispatch = dispatches_.find(sample->stack);
      if (dispatch == dispatches_.end()) continue;
      if (const auto type = selection_.profile().labels.find(sample->labels, kReceiverLabel))
        dispatch->second->in_stubs[std::string(*type)] += sample->weight;
    }
    for (auto& [key, sum] : sums_) {
      sum.row.decision = std::ranges::max_element(sum.by_decision, {}, [](const auto& each) {
                           return each.second;
                         })->first;
      sum.row.receivers = receiversOf(sum);
      rows.push_back(std::move(sum.row));
    }
  }

 private:
  using Decisions = std::vector<const JitDecision*>;

  static absl::Span<const FrameId> keyOf(Stack place) { return {place.data(), place.size()}; }

  void addStack(const WeightedStack& stack) {
    const RunningFrame running = RunningFrame::of(stacks_, stack.frames);
    if (running.frames.empty()) return;
    const bool dispatches =
        !running.above.empty() && stacks_.nameOf(running.above.front()) == kDispatchStubName;
    if (!dispatches && !running.above.empty()) return;
    const RunningFrame caller = dispatches ? running : RunningFrame::of(stacks_, running.callers);
    const auto decisions = by_place_.find(keyOf(caller.frames));
    if (decisions == by_place_.end() || (!dispatches && !caller.above.empty())) return;
    const MethodId callee = stacks_[running.frames.front()].method;
    const JitDecision* decision = dispatches ? lastOf(decisions->second, isMegamorphic)
                                             : decisionOn(decisions->second, callee);
    if (decision == nullptr) return;

    CallSum& sum = sumFor(stacks_[caller.frames.back()], *decision);
    sum.row.tally += stack.tally;
    sum.row.stacks.emplace_back(caller.withCallers(), stack.tally);
    sum.by_decision[decision] += stack.tally.value;
    if (dispatches) {
      sum.row.dispatch += stack.tally.value;
      dispatches_[stack.id] = &sum;
    } else if (isMegamorphic(decision)) {
      sum.in_callees[std::string(classAndNameOf(stacks_[callee]).first)] += stack.tally.value;
    }
  }

  static bool isMegamorphic(const JitDecision* decision) {
    return decision->reason == JitReason::Megamorphic;
  }

  // A place may have been compiled several times, and the last compilation lasts.
  template <typename Fits>
  static const JitDecision* lastOf(const Decisions& decisions, Fits fits) {
    const auto last = std::find_if(decisions.rbegin(), decisions.rend(), fits);
    return last == decisions.rend() ? nullptr : *last;
  }

  [[nodiscard]] const JitDecision* decisionOn(const Decisions& decisions, MethodId callee) const {
    const std::string_view name = classAndNameOf(stacks_[callee]).second;
    return lastOf(decisions, [&](const JitDecision* decision) {
      return isMegamorphic(decision) ? classAndNameOf(stacks_[decision->method]).second == name
                                     : decision->method == callee;
    });
  }

  // A dispatch stub does not tell the megamorphic calls of one line apart, so they share a row.
  CallSum& sumFor(const Frame& line, const JitDecision& decision) {
    const bool is_megamorphic = isMegamorphic(&decision);
    const auto [entry, is_new] = sums_.try_emplace(
        {line.method, line.line, decision.reason, is_megamorphic ? MethodId() : decision.method});
    JitRow& row = entry->second.row;
    if (is_new) {
      row = {.code = is_megamorphic ? kMegamorphicCode : kNotInlinedCode,
             .method = line.method,
             .line = line.line};
    }
    if (std::ranges::count(row.callees, decision.method) == 0)
      row.callees.push_back(decision.method);
    return entry->second;
  }

  const Selection& selection_;
  const Stacks& stacks_;
  absl::flat_hash_map<absl::Span<const FrameId>, Decisions> by_place_;
  std::map<std::tuple<MethodId, std::int32_t, JitReason, MethodId>, CallSum> sums_;
  absl::flat_hash_map<StackId, CallSum*> dispatches_;
};

}  // namespace

void addCallRows(const Selection& selection, std::vector<JitRow>& rows) {
  CallRows(selection).addTo(rows);
}

}  // namespace jloupe::tool
