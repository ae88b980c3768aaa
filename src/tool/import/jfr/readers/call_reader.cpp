#include "tool/import/jfr/readers/call_reader.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "tool/profile/java_types.h"

namespace jloupe::tool::jfr_import {
namespace {

// The agent's largest depth limit, and one for an allocation.
constexpr std::uint32_t kDeepestCallTree = 65536;

CallSetup& setupOf(Recording& recording) {
  return recording.calls ? *recording.calls : recording.calls.emplace();
}

// Release 0.1.0 wrote no kind, so its wording of the reason tells.
SkipKind skipKindOf(std::string_view name, std::string_view reason) {
  const auto* known = std::ranges::find(kSkipKindNames, name);
  if (known != kSkipKindNames.end()) return static_cast<SkipKind>(known - kSkipKindNames.begin());
  if (reason == "it is native") return SkipKind::Native;
  const bool is_loop =
      reason.starts_with("it was running a") || reason.starts_with("it has a loop");
  return is_loop ? SkipKind::Loop : SkipKind::Other;
}

}  // namespace

void CallReader::readSetup(const Record& event, Recording& recording) {
  CallSetup& setup = setupOf(recording);
  setup.is_timed = event.number("timed") != 0;
  setup.node_budget = event.number("nodeBudget");
  setup.cost_in_callee = static_cast<double>(event.number("costInCallee")) / 1000;
  setup.cost_in_caller = static_cast<double>(event.number("costInCaller")) / 1000;
  if (setup.is_timed) profile_.trackFor(kCallsEvent, Unit::Nanoseconds);
  profile_.trackFor(kCountsEvent, Unit::Events);
  if (event.number("allocations") != 0) profile_.trackFor(kAllocationsEvent, Unit::Events);
}

void CallReader::readLoader(const Record& event, Recording& recording) const {
  const auto id = static_cast<std::uint32_t>(event.number("loader"));
  setupOf(recording).loaders[id] = {
      id,
      constants_.text(event, "type"),
      constants_.text(event, "name"),
      event.number("instrumented"),
      event.number("skipped"),
      event.number("notSelected"),
      absl::StrSplit(constants_.text(event, "packages"), ';', absl::SkipEmpty())};
}

void CallReader::readSkipped(const Record& event, Recording& recording) const {
  const std::string reason = constants_.text(event, "reason");
  setupOf(recording).skipped.insert({reason, constants_.text(event, "name"),
                                     static_cast<std::uint32_t>(event.number("loader")),
                                     skipKindOf(constants_.text(event, "kind"), reason)});
}

void CallReader::readSite(const Record& event) {
  const std::optional<Record> method = constants_.follow(event, "method");
  if (!method) throw Malformed();
  const auto nameOfClass = [&](const std::optional<Record>& type) {
    return type ? sourceNameOfClass(constants_.text(*type, "name")) : "";
  };
  const auto line = static_cast<std::int32_t>(event.number("line"));
  sites_[event.number("site")] = {nameOfClass(constants_.follow(*method, "type")),
                                  constants_.text(*method, "name"),
                                  constants_.text(*method, "descriptor"),
                                  nameOfClass(constants_.follow(event, "allocated")),
                                  line > 0 ? line : kNoLine,
                                  static_cast<std::uint32_t>(event.number("loader"))};
}

void CallReader::readNode(const Record& event) {
  Node node{kNoParent, 1, event.number("site"), event.number("flat") != 0};
  if (const std::uint64_t parent = event.number("parent"); parent != 0) {
    const auto found = node_by_id_.find(parent);
    if (found == node_by_id_.end()) throw Malformed();
    node.parent = found->second;
    node.depth += nodes_[node.parent].depth;
  }
  if (!sites_.contains(node.site) || node.depth > kDeepestCallTree) throw Malformed();
  node_by_id_[event.number("node")] = nodes_.size();
  nodes_.push_back(node);
}

void CallReader::readCalls(const Record& event, std::size_t event_index, Instant time,
                           ThreadId thread) {
  const auto node = node_by_id_.find(event.number("node"));
  if (node == node_by_id_.end()) throw Malformed();
  changes_.push_back(
      {time, event.number("calls"), event.number("netTime"), event.number("waitingTime"),
       node->second, static_cast<std::uint32_t>(event_index), thread, event.number("folded") != 0});
}

FrameId CallReader::plainFrame(std::string_view name, FrameKind kind) {
  return profile_.stacks.internFrame({.method = profile_.stacks.internMethod(name), .kind = kind});
}

FrameId CallReader::frameOf(Site& site, RecordingId recording) {
  if (site.frame) return *site.frame;
  const Jvm jvm = profile_.recordings[recording].jvm.value_or(Jvm());
  auto& loaders = profile_.calls.namesakes[{jvm.pid, jvm.start_millis, site.holder}];
  const std::size_t number = loaders.try_emplace(site.loader, loaders.size() + 1).first->second;
  const std::string name = site.holder + "." + site.name;
  const MethodId method = profile_.stacks.internMethod(
      number == 1 ? name : fmt::format("{}#{}.{}", site.holder, number, site.name));
  profile_.calls.methods.try_emplace(method, CountedMethod{name, recording, site.loader});
  site.frame = profile_.stacks.internFrame({method, site.line, FrameKind::Unknown});
  profile_.calls.descriptors.try_emplace(*site.frame, site.descriptor);
  return *site.frame;
}

// An allocation takes its method's place on the stack, with its own line.
void CallReader::makeStacks(RecordingId recording) {
  std::vector<FrameId> frames;
  for (Node& node : nodes_) {
    Site& site = sites_.at(node.site);
    const FrameId own = frameOf(site, recording);
    const Stack callers =
        node.parent == kNoParent ? Stack() : profile_.stacks[nodes_[node.parent].stack];
    frames.assign(callers.begin(), callers.end());
    if (node.is_flat) frames = {plainFrame(kFoldedMark, FrameKind::Mark)};
    if (!site.allocated.empty() && !frames.empty() &&
        profile_.stacks[frames.back()].method == profile_.stacks[own].method) {
      frames.pop_back();
    }
    frames.push_back(own);
    if (!site.allocated.empty()) {
      node.labels = profile_.labels.with(kNoLabels, kClassLabel, site.allocated);
    }
    node.stack = profile_.stacks.internStack(frames);
  }
}

StackId CallReader::waitingStackOf(Node& node) {
  if (!node.waiting_stack) {
    const Stack own = profile_.stacks[node.stack];
    std::vector<FrameId> frames(own.begin(), own.end());
    frames.push_back(plainFrame(kWaitingFrame));
    node.waiting_stack = profile_.stacks.internStack(frames);
  }
  return *node.waiting_stack;
}

void CallReader::fill(RecordingId recording, std::vector<SampleOrigin>* origins) {
  const std::optional<CallSetup>& setup = profile_.recordings[recording].calls;
  const bool is_timed = setup && setup->is_timed;
  makeStacks(recording);
  for (const Change& change : changes_) {
    Node& node = nodes_[change.node];
    const auto add = [&](std::string_view event, StackId stack, std::uint64_t weight,
                         std::uint64_t records) {
      if (weight == 0 && records == 0) return;
      const std::size_t track =
          profile_.trackFor(event, event == kCallsEvent ? Unit::Nanoseconds : Unit::Events);
      std::vector<Sample>& samples = profile_.tracks[track].samples;
      if (origins != nullptr) {
        origins->push_back({change.event, static_cast<std::uint32_t>(track),
                            static_cast<std::uint32_t>(samples.size())});
      }
      samples.push_back({.time = change.time,
                         .weight = weight,
                         .stack = stack,
                         .thread = change.thread,
                         .labels = node.labels,
                         .intervals = records,
                         .records = records});
    };
    if (!sites_.at(node.site).allocated.empty()) {
      add(kAllocationsEvent, node.stack, change.calls, change.calls);
      continue;
    }
    if (change.has_folded) profile_.calls.folded.insert(node.stack);
    add(kCountsEvent, node.stack, change.calls, change.calls);
    if (is_timed) add(kCallsEvent, node.stack, change.net, change.calls);
    if (change.waiting > 0) add(kCallsEvent, waitingStackOf(node), change.waiting, 0);
  }
}

}  // namespace jloupe::tool::jfr_import
