#include "tool/import/jfr/readers/jit/jit_reader.h"

#include <absl/strings/str_split.h>

#include <algorithm>

namespace jloupe::tool::jfr_import {
namespace {

JitReason jitReasonNamed(std::string_view name) {
  const auto* found = std::ranges::find(kJitReasonNames, name);
  return found == kJitReasonNames.end() ? JitReason::Unknown
                                        : static_cast<JitReason>(found - kJitReasonNames.begin());
}

}  // namespace

JitRecord& JitReader::record() {
  std::optional<JitRecord>& jit = in_.recording().jit;
  return jit ? *jit : jit.emplace();
}

void JitReader::read(const schema::JitSettings& event) {
  JitRecord& jit = record();
  jit.top_tier = static_cast<int>(event.top_tier);
  jit.sees_traps = event.sees_traps;
  jit.trap_reasons = absl::StrSplit(std::string(event.trap_reasons), ',');
}

void JitReader::read(const schema::JitDecision& event) {
  JitDecision decision{.reason = jitReasonNamed(in_.constants.text(event.reason)),
                       .detail = event.detail,
                       .words = in_.constants.text(event.words),
                       .is_inferred = event.is_inferred,
                       .compile_id = static_cast<std::int32_t>(event.compile_id),
                       .offset = event.offset,
                       .start = in_.instantOf(event.start_time)};
  decision.end = decision.start + in_.lengthOf(event.duration);
  if (!isOfWholeMethod(decision.reason)) decision.place = stacks_.request(event.place.key);
  decisions_.emplace_back(std::move(decision), event.method);
}

void JitReader::read(const schema::Deoptimization& event) {
  deoptimizations_.push_back({.time = in_.instantOf(event.start_time),
                              .thread = in_.threadOf(event.thread),
                              .place = stacks_.request(event.place.key),
                              .compile_id = static_cast<std::int32_t>(event.compile_id),
                              .reason = in_.constants.text(event.reason),
                              .count = checkedAmount(event.count)});
}

void JitReader::resolve(const IdVector<StackId, StackId>& stacks_of_tickets) {
  for (auto& [decision, method] : decisions_) {
    decision.method =
        in_.profile.stacks.internMethod(in_.namer.nameOf(in_.constants.find(method), true).shown);
    if (decision.place) decision.place = stacks_of_tickets[*decision.place];
    record().decisions.push_back(std::move(decision));
  }
  for (Deoptimization& trap : deoptimizations_) {
    trap.place = stacks_of_tickets[trap.place];
    record().deoptimizations.push_back(std::move(trap));
  }
}

}  // namespace jloupe::tool::jfr_import
