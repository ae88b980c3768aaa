#include "tool/analysis/query/selection.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>

#include "common/options/glob.h"
#include "tool/profile/errors.h"

namespace jloupe::tool {
namespace {

const Track& chooseTrack(const Profile& profile, const Filter& filter) {
  const std::string_view event =
      filter.event.empty() && !filter.states.empty() ? kWallEvent : filter.event;
  if (!filter.states.empty() && !kindOfEvent(event).hasStates()) {
    throw UsageError(fmt::format("the samples of {} have no state.", event),
                     "Use --state with -e wall.");
  }
  static const Track kNoSamples{std::string(kCpuEvent), Unit::Nanoseconds, {}};
  const std::string_view wanted = event.empty() ? kCpuEvent : event;
  if (const Track* found = profile.findTrack(wanted)) return *found;
  if (profile.tracks.empty() && kindOfEvent(wanted).is_cpu_time) return kNoSamples;
  if (event.empty()) return profile.tracks.front();

  std::vector<std::string_view> events;
  events.reserve(profile.tracks.size());
  for (const Track& track : profile.tracks) events.push_back(track.event);
  throw Failure(fmt::format("the recording has no \"{}\" samples that jloupe can read.", event),
                events.empty() ? "" : fmt::format("Choose with -e: {}.", fmt::join(events, ", ")));
}

void requireTimes(const Profile& profile) {
  const auto timeless = std::ranges::find(profile.recordings, Timing::None, &Recording::timing);
  if (timeless == profile.recordings.end()) return;
  throw Failure(
      fmt::format("{} holds {}, which have no times.", timeless->file,
                  timeless->recorder == Recorder::Unknown ? "collapsed stacks" : "samples"),
      "Leave out --from and --to, or use the recording that it was made from.");
}

// The class of an object or a lock is shown, and filtered, as a frame below the innermost one.
std::optional<std::string_view> leafOf(const Profile& profile, LabelSetId labels) {
  return profile.labels.find(labels, kClassLabel);
}

std::vector<StackId> stacksWithLeaves(const Profile& profile, const Track& track) {
  const auto hasLeaf = [&](const Sample& sample) {
    return sample.labels != kNoLabels && leafOf(profile, sample.labels);
  };
  if (!profile.labels.hasKey(kClassLabel) || std::ranges::none_of(track.samples, hasLeaf))
    return {};
  Stacks& stacks = profile.stacks;
  absl::flat_hash_map<std::pair<StackId, LabelSetId>, StackId> known;
  std::vector<FrameId> frames;
  std::vector<StackId> shown;
  shown.reserve(track.samples.size());
  for (const Sample& sample : track.samples) {
    const auto [entry, is_new] = known.try_emplace({sample.stack, sample.labels}, sample.stack);
    if (const auto leaf = is_new ? leafOf(profile, sample.labels) : std::nullopt) {
      frames.assign(stacks[sample.stack].begin(), stacks[sample.stack].end());
      frames.push_back(
          stacks.internFrame({.method = stacks.internMethod(*leaf), .kind = FrameKind::Unknown}));
      entry->second = stacks.internStack(frames);
    }
    shown.push_back(entry->second);
  }
  return shown;
}

}  // namespace

bool passes(const Recording& recording, const Filter& filter) {
  if (filter.processes.empty()) return true;
  if (!recording.jvm) return false;
  return matchesAnyGlob(filter.processes, std::to_string(recording.jvm->pid)) ||
         matchesAnyGlob(filter.processes, recording.jvm->main_class);
}

bool passes(const Thread& thread, const Profile& profile, const Filter& filter) {
  return (filter.threads.empty() || matchesAnyGlob(filter.threads, thread.name)) &&
         (filter.roles.empty() || std::ranges::count(filter.roles, thread.role) > 0) &&
         (filter.processes.empty() || passes(profile.recordings[thread.recording], filter));
}

ProcessKey processOf(const Recording& recording) {
  return recording.jvm ? ProcessKey(recording.jvm->pid, recording.jvm->start_millis) : ProcessKey();
}

SampleMatcher::SampleMatcher(const Profile& profile, const Filter& filter)
    : SampleMatcher(filter, profile.start()) {
  catchUp(profile);
}

SampleMatcher::SampleMatcher(Filter filter, Instant start)
    : filter_(std::move(filter)),
      from_(filter_.from ? start + *filter_.from : Instant::min()),
      to_(filter_.to ? start + *filter_.to : Instant::max()) {}

std::uint8_t SampleMatcher::judgeFrame(std::string_view name) const {
  const bool included = filter_.include.empty() || matchesAnyGlob(filter_.include, name);
  return (included ? kIncluded : 0) | (matchesAnyGlob(filter_.exclude, name) ? kExcluded : 0);
}

void SampleMatcher::catchUp(const Profile& profile) {
  while (threads_.size() < profile.threads.size()) {
    const Thread& thread = profile.threads[threads_.nextId()];
    threads_.add(jloupe::tool::passes(thread, profile, filter_));
    needs_inclusion_.add(filter_.include_on.empty() ||
                         matchesAnyGlob(filter_.include_on, thread.name));
  }
  while (label_sets_.size() < profile.labels.size()) {
    const LabelSetId set = label_sets_.nextId();
    LabelSetVerdict verdict{
        .has_wanted_state = filter_.states.empty() ||
                            std::ranges::count(filter_.states, profile.labels.stateOf(set)) > 0};
    if (const auto leaf = leafOf(profile, set)) verdict.leaf = judgeFrame(*leaf);
    label_sets_.add(verdict);
  }
  const Stacks& stacks = profile.stacks;
  if (filter_.include.empty() && filter_.exclude.empty()) {
    while (stacks_.size() < stacks.size()) stacks_.add(kIncluded);
    return;
  }
  while (methods_.size() < stacks.methods().size()) {
    methods_.add(judgeFrame(stacks[methods_.nextId()]));
  }
  while (stacks_.size() < stacks.size()) {
    unsigned verdict = 0;
    for (const FrameId frame : stacks[stacks_.nextId()]) verdict |= methods_[stacks[frame].method];
    stacks_.add(verdict);
  }
}

Selection::Selection(const Profile& profile, const Filter& filter)
    : profile_(profile), filter_(filter), track_(chooseTrack(profile, filter)) {
  if (filter.from || filter.to) requireTimes(profile);
  const SampleMatcher matches(profile, filter);
  samples_.reserve(track_.samples.size());
  for (const Sample& sample : track_.samples) {
    if (!matches(sample)) continue;
    samples_.push_back(&sample);
    total_ += {sample.records, sample.weight};
  }
  shown_stacks_ = stacksWithLeaves(profile, track_);
  stacks_ = sumStacks(std::nullopt);
}

std::optional<Selection> Selection::beside(std::string_view event) const {
  if (profile_.findTrack(event) == nullptr || !filter_.states.empty()) return std::nullopt;
  Filter filter = filter_;
  filter.event = event;
  return Selection(profile_, filter);
}

std::pair<Instant, Instant> Selection::within(Instant start, Instant end) const {
  if (filter_.from) start = std::max(start, profile_.start() + *filter_.from);
  if (filter_.to) end = std::min(end, profile_.start() + *filter_.to);
  return {start, std::max(start, end)};
}

std::vector<WeightedStack> Selection::stacksOf(ThreadRole role) const {
  return sumStacks(role);
}

std::vector<WeightedStack> Selection::sumStacks(std::optional<ThreadRole> role) const {
  std::vector<WeightedStack> sums(profile_.stacks.size());
  for (const Sample* sample : samples_) {
    if (role && profile_.threads[sample->thread].role != role) continue;
    const StackId stack = stackOf(*sample);
    WeightedStack& sum = sums[static_cast<std::size_t>(stack)];
    sum.frames = profile_.stacks[stack];
    sum.id = stack;
    sum.tally += {sample->records, sample->weight};
  }
  std::erase_if(sums, [](const WeightedStack& sum) { return sum.frames.empty(); });
  return sums;
}

}  // namespace jloupe::tool
