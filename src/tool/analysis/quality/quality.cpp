#include "tool/analysis/quality/quality.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>

#include "common/jfr/gap.h"
#include "tool/analysis/quality/call_quality.h"
#include "tool/analysis/quality/live_quality.h"
#include "tool/analysis/query/sample_labels.h"
#include "tool/analysis/tables/label_table.h"
#include "tool/analysis/tables/tables.h"

namespace jloupe::tool {
namespace {

constexpr std::uint64_t kEnoughSamples = 100;
constexpr double kNoticeableStacks = 0.01;
constexpr double kNoticeableCoarseCode = 0.02;
constexpr double kNoticeableCpu = 0.05;
// Each thread's time is rounded to intervals, so a gap of a few of them means nothing.
constexpr std::uint64_t kNoticeableIntervals = 10;

struct ClockRow {
  std::string_view clock;
  std::string_view meaning;
};

constexpr auto kClocks = std::to_array<ClockRow>({
    {"perf", "perf events on each thread's CPU time, in user code and in the kernel"},
    {"perf-user", "perf events on each thread's CPU time, in user code only"},
    {"timer",
     "a timer on each thread's CPU time. It fires only on the kernel's tick, so one sample may "
     "stand for several intervals"},
    {"jfr-period", "a look at a few Java threads each period, whether or not they had a CPU"},
    {"jfr-cpu-time", "a timer on each Java thread's CPU time"},
});

std::string_view meaningOf(const Sampling& sampling, const EventKind& kind) {
  const std::string_view clock = sampling.clock;
  if (sampling.period > 0 && clock.starts_with("perf"))
    return clock == "perf-user" ? "in user code only" : "in user code and the kernel";
  const auto* row = std::ranges::find(kClocks, clock, &ClockRow::clock);
  return row == kClocks.end() ? kind.description : row->meaning;
}

bool isAboutInput(const Warning& warning) {
  return warning.code.ends_with("-file");
}

// Of perf events, which may never occur, or which a virtual machine may offer and not count.
std::set<std::string> eventsWithoutSamples(const Profile& profile) {
  std::set<std::string> events;
  for (const Recording& recording : profile.recordings) {
    for (const auto& [event, sampling] : recording.sampling) {
      if (recording.recorder == Recorder::Jloupe && !kindOfEvent(event).is_cpu_time)
        events.insert(event);
    }
  }
  for (const Track& track : profile.tracks) {
    if (!track.samples.empty()) events.erase(track.event);
  }
  return events;
}

bool wasRefused(const Profile& profile, std::string_view event) {
  return std::ranges::any_of(profile.warnings, [&](const Warning& warning) {
    return warning.code == kEventRefusedWarning && warning.event == event;
  });
}

std::string adviseOnMoreSamples(const EventKind& kind) {
  if (!kind.for_more_samples.empty()) {
    return fmt::format("Record for longer, or with {}.", kind.for_more_samples);
  }
  if (kind.setting.kind == EventSetting::Kind::None) return "Record for longer.";
  return fmt::format("Record for longer, or with a smaller --{}.", kind.setting.option);
}

std::string describeEmptyEvent(const Profile& profile, std::string_view event) {
  if (wasRefused(profile, event)) return fmt::format("{} could not be started.", event);
  const EventKind& kind = kindOfEvent(event);
  if (!kind.when_empty.empty()) return std::string(kind.when_empty);
  if (!kind.is_counter) {
    return fmt::format("The recording holds no samples of {}. {}", event,
                       adviseOnMoreSamples(kind));
  }
  return fmt::format(
      "The recording holds no samples of {}: it was too rare, or this machine does not count it. "
      "Record for longer, or another event.",
      event);
}

// For a filter on one label key that lets no sample pass by itself.
std::optional<Warning> noSuchValue(const Selection& selection, const std::string& key) {
  constexpr std::size_t kMostValues = 5;
  Filter all;
  all.event = selection.track().event;
  Filter alone = all;
  alone.labels[key] = selection.filter().labels.at(key);
  if (!Selection(selection.profile(), alone).samples().empty()) return std::nullopt;
  std::vector<std::string> values;
  for (const LabelRow& row : labelTable(Selection(selection.profile(), all), key)) {
    if (row.value && values.size() < kMostValues) values.push_back(*row.value);
  }
  if (values.empty()) return std::nullopt;
  return Warning{"no-match",
                 fmt::format("No sample has such a value of the label \"{}\". The largest are: {}. "
                             "For several values, repeat --label.",
                             key, fmt::join(values, ", "))};
}

Warning noSamples(const Selection& selection) {
  const Profile& profile = selection.profile();
  if (!selection.track().samples.empty()) {
    const auto keys = labelKeysOf(profile, selection.track());
    for (const auto& [key, globs] : selection.filter().labels) {
      if (!keys.contains(key)) {
        return {"no-match",
                fmt::format("No sample of {} has the label \"{}\". The keys are: {}. Here "
                            "--label filters, and only `record` and `start` add one.",
                            selection.track().event, key, fmt::join(keys, ", "))};
      }
      if (std::optional<Warning> warning = noSuchValue(selection, key)) return *std::move(warning);
    }
    return {
        "no-match",
        fmt::format("None of the {} passes the filters. A glob must match a whole name, as in "
                    "'*HashMap*', and times run from 0 to {}.",
                    formatCount(selection.track().records(), selection.track().kind().recordNoun()),
                    formatDuration(profile.duration()))};
  }
  if (selection.track().kind().isExact()) return explainNoCalls(profile);
  if (selection.track().kind().is_snapshot) {
    if (std::optional<Warning> cause = explainNoSurvivors(profile)) return *std::move(cause);
  }
  if (std::ranges::any_of(profile.recordings,
                          [](auto& each) { return !each.chosen_threads.empty(); })) {
    return {"no-samples",
            "None of the chosen threads was sampled. A glob must match a whole name, as in "
            "'worker-*'."};
  }
  if (eventsWithoutSamples(profile).contains(selection.track().event)) {
    return {"no-samples", describeEmptyEvent(profile, selection.track().event)};
  }
  std::map<std::string, std::uint64_t> unread;
  for (const Recording& recording : profile.recordings) {
    for (const auto& [type, count] : recording.unread_events) unread[type] += count;
  }
  if (unread.empty()) {
    return {"no-samples",
            "The recording holds no samples. Record for longer, while the program is busy, or at a "
            "shorter interval (-i 1ms)."};
  }
  const auto& [type, count] =
      *std::ranges::max_element(unread, {}, [](const auto& entry) { return entry.second; });
  return {"no-samples", fmt::format("The recording holds no samples. jloupe does not "
                                    "read its other events, such as {} ({}); `jfr print` does.",
                                    type, count)};
}

class Assessment {
 public:
  explicit Assessment(const Selection& selection)
      : selection_(selection), kind_(selection.track().kind()) {}

  Quality run() && {
    quality_.warnings = inputWarnings(selection_);
    for (const Warning& warning : selection_.profile().warnings) {
      // Events that were refused for one reason may have one message.
      const bool repeats =
          !warning.event.empty() &&
          std::ranges::count(quality_.warnings, warning.message, &Warning::message) > 0;
      if (!isAboutInput(warning) && !repeats) quality_.warnings.push_back(warning);
    }
    std::ranges::copy(callWarnings(selection_), std::back_inserter(quality_.warnings));
    std::ranges::copy(liveWarnings(selection_), std::back_inserter(quality_.warnings));
    measureRecordings();
    if (!kind_.isExact()) {
      measureStacks();
      checkSampleCount();
    }
    checkCoverage();
    checkStacks();
    checkDebugInfo();
    checkOtherEvents();
    checkFinished();
    checkRecorders();
    return std::move(quality_);
  }

 private:
  void warn(std::string code, std::string message) {
    quality_.warnings.push_back({std::move(code), std::move(message)});
  }

  void measureRecordings() {
    const Profile& profile = selection_.profile();
    const auto totals = recordingTotals(profile, selection_.track());
    auto total = totals.begin();
    for (const Recording& recording : profile.recordings) {
      const Tally& sampled = *total++;
      if (kind_.is_cpu_time) {
        for (const auto& [cause, tally] : recording.lost) quality_.lost.by_cause[cause] += tally;
        if (recording.process_time && recording.chosen_threads.empty()) {
          if (!quality_.coverage) quality_.coverage.emplace();
          quality_.coverage->process += *recording.process_time;
          quality_.coverage->sampled += sampled.value;
        }
      }
      countDropped(recording);
      const auto entry = recording.sampling.find(selection_.track().event);
      if (entry == recording.sampling.end()) continue;
      const Sampling& sampling = entry->second;
      if (sampling.interval_is_assumed) assumed_interval_ = sampling.interval;
      longest_interval_ = std::max(longest_interval_, sampling.interval);
      const ClockUse use{recording.recorder,         sampling.clock,  sampling.interval,
                         meaningOf(sampling, kind_), sampling.period, sampling.precision};
      if (std::ranges::count(quality_.clocks, use) == 0) quality_.clocks.push_back(use);
    }
  }

  void countDropped(const Recording& recording) {
    for (std::string_view source = selection_.track().event; !source.empty();
         source = kindOfEvent(source).derived_from) {
      if (const auto found = recording.dropped.find(source); found != recording.dropped.end()) {
        for (const auto& [cause, tally] : found->second) quality_.lost.by_cause[cause] += tally;
      }
      const auto thinned = recording.thinned.find(source);
      if (thinned != recording.thinned.end()) quality_.thinned += thinned->second;
    }
    chosen_threads_.insert(recording.chosen_threads.begin(), recording.chosen_threads.end());
  }

  void measureStacks() {
    const Stacks& stacks = selection_.profile().stacks;
    for (const auto& [frames, tally, id] : selection_.stacks()) {
      if (stacks[frames.front()].kind != FrameKind::Mark) continue;
      std::string_view mark = stacks.nameOf(frames.front());
      if (mark == kSystemTimeMark) {
        system_time_ += tally.value;
        continue;
      }
      const bool truncated = mark == kTruncatedMark || mark == kFrozenFramesMark;
      if (mark == kTruncatedMark) depth_limit_ = std::max(depth_limit_, frames.size() - 1);
      for (const std::string_view opening : {"[", "broken: "}) {
        if (mark.starts_with(opening)) mark.remove_prefix(opening.size());
      }
      if (mark.ends_with(']')) mark.remove_suffix(1);
      const std::string cause(mark == "truncated" ? "depth limit" : mark);
      (truncated ? quality_.truncated : quality_.broken).by_cause[cause] += tally;
    }
  }

  void checkSampleCount() {
    const std::uint64_t samples = selection_.total().samples;
    const bool has_every_wait = kind_.hasThreshold() && quality_.thinned == 0;
    if (samples == 0 || has_every_wait) return;
    quality_.margin = 1.96 * std::sqrt(0.25 / static_cast<double>(samples));
    if (samples >= kEnoughSamples) return;
    warn("few-samples", fmt::format("Only {}: a share may be off by {:.0f} points. {}",
                                    formatCount(samples, "sample"), 100 * quality_.margin,
                                    adviseOnMoreSamples(kind_)));
  }

  void checkCoverage() {
    Causes outside_gaps = quality_.lost;  // A gap has a warning of its own.
    outside_gaps.by_cause.erase(std::string(jfr::kGapLossCause));
    const Tally overrun = outside_gaps.total();
    if (overrun.samples > 0) {
      warn("lost-samples",
           fmt::format("{} could not be kept (mostly: {}). A longer interval (-i) loses fewer.",
                       formatCount(overrun.samples, "sample"), largestCause(outside_gaps)));
    }
    if (shareOf(system_time_, selection_.total().value) >= kNoticeableCpu) {
      warn("system-time-not-sampled",
           fmt::format("{} of the time was in the kernel, which the perf-user clock cannot see "
                       "into. Record with --clock timer to find the code behind it.",
                       formatShare(system_time_, selection_.total().value)));
    }
    if (!quality_.coverage) return;
    const auto [sampled, process] = *quality_.coverage;
    const std::uint64_t known = sampled + overrun.value;  // The process's time lacks the gaps too.
    const auto isNoticeable = [&, whole = process](std::uint64_t gap) {
      return shareOf(gap, whole) > kNoticeableCpu &&
             gap > kNoticeableIntervals * static_cast<std::uint64_t>(longest_interval_.count());
    };
    if (process > known && isNoticeable(process - known)) {
      warn("unsampled-cpu",
           fmt::format("{} of the process's CPU time is in no sample. Likely causes: threads that "
                       "block the sampling signal, or short-lived native threads.",
                       formatShare(process - known, process)));
    } else if (sampled > process && isNoticeable(sampled - process)) {
      warn("oversampled-cpu",
           fmt::format("The samples add up to {} of the process's CPU time. Many threads that live "
                       "for less than an interval do that; try a shorter one (-i 1ms).",
                       formatShare(sampled, process)));
    }
  }

  void checkStacks() {
    const std::uint64_t whole = selection_.total().value;
    if (const auto broken = quality_.broken.total().value;
        shareOf(broken, whole) >= kNoticeableStacks) {
      warn("broken-stacks", fmt::format("{} is in broken stacks (mostly: {}). Their "
                                        "callers are missing, so totals are too low.",
                                        describePart(broken), largestCause(quality_.broken)));
    }
    if (const auto truncated = quality_.truncated.total().value;
        shareOf(truncated, whole) >= kNoticeableStacks) {
      const std::string_view remedy = uses(Recorder::Jdk)
                                          ? "-XX:FlightRecorderOptions:stackdepth=2048"
                                          : "a larger --depth (the agent's jstackdepth)";
      warn("truncated-stacks",
           fmt::format("{} is in stacks {}, so totals are too low.{}", describePart(truncated),
                       depth_limit_ == 0 ? "of virtual threads whose outer frames are in the heap"
                                         : fmt::format("cut at {} frames", depth_limit_),
                       depth_limit_ == 0 ? "" : fmt::format(" Record with {}.", remedy)));
    }
  }

  void checkDebugInfo() {
    std::uint64_t coarse = selection_.track().summed_coarse_value;
    for (const Sample* sample : selection_.samples()) {
      if (sample->code != kNoCode && isCoarse(selection_.profile().code[sample->code])) {
        coarse += sample->weight;
      }
    }
    if (shareOf(coarse, selection_.total().value) < kNoticeableCoarseCode) return;
    warn("coarse-debug-info",
         fmt::format("{} is in code that was compiled without full debug info, so its inlined "
                     "methods and lines may be wrong. Record with --recompile, or start the JVM "
                     "with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.",
                     describePart(coarse)));
  }

  void checkOtherEvents() {
    for (const std::string& event : eventsWithoutSamples(selection_.profile())) {
      const EventKind& kind = kindOfEvent(event);
      // That nothing passed a threshold is good news.
      if (event == selection_.track().event || kind.hasThreshold()) continue;
      const auto cause = kind.is_snapshot ? explainNoSurvivors(selection_.profile()) : std::nullopt;
      warn("empty-event", cause ? cause->message : describeEmptyEvent(selection_.profile(), event));
    }
  }

  [[nodiscard]] std::string describePart(std::uint64_t value) const {
    const Track& track = selection_.track();
    const std::string measure = track.unit == Unit::Bytes ? "bytes" : "time";
    return fmt::format("{} of the {}", formatShare(value, selection_.total().value),
                       track.unit == Unit::Events ? track.event : measure);
  }

  void checkFinished() {
    for (const Recording& recording : selection_.profile().recordings) {
      if (recording.finished) continue;
      warn("unfinished-recording",
           fmt::format("{} has no end: it is still being recorded, or its JVM was killed or could "
                       "not write. The last seconds may be missing.",
                       recording.file));
    }
  }

  void checkRecorders() {
    if (!chosen_threads_.empty()) {
      warn("some-threads",
           fmt::format("Only these threads were recorded: {}.", fmt::join(chosen_threads_, ", ")));
    }
    if (assumed_interval_) {
      warn("unknown-interval", fmt::format("The recording does not state its interval. Times "
                                           "assume {}; shares do not depend on that.",
                                           formatDuration(*assumed_interval_)));
    }
    if (uses(Recorder::Jdk)) {
      const bool periodic = std::ranges::count(quality_.clocks, "jfr-period", &ClockUse::clock) > 0;
      warn(
          "java-threads-only",
          fmt::format("The JDK's recorder shows no GC or JIT threads and no native frames, and "
                      "cuts stacks at 64 frames by default.{} `jloupe record` shows all of it.",
                      periodic && kind_.is_cpu_time ? " It also misses time in native code." : ""));
    }
    const bool estimated = std::ranges::any_of(quality_.clocks, [](const ClockUse& use) {
      return use.recorder != Recorder::Jloupe && use.clock != "jfr-cpu-time";
    });
    if (estimated && selection_.track().unit == Unit::Nanoseconds && !kind_.hasThreshold()) {
      warn("estimated-time",
           "Times are samples times the interval. The recording does not say how many samples were "
           "missed, so trust the shares more than the times.");
    }
  }

  [[nodiscard]] bool uses(Recorder recorder) const {
    return std::ranges::count(quality_.clocks, recorder, &ClockUse::recorder) > 0;
  }

  static std::string_view largestCause(const Causes& causes) {
    const auto samplesOf = [](const auto& entry) { return entry.second.samples; };
    return std::ranges::max_element(causes.by_cause, {}, samplesOf)->first;
  }

  const Selection& selection_;
  const EventKind& kind_;
  Quality quality_;
  std::set<std::string> chosen_threads_;
  std::uint64_t system_time_ = 0;
  std::size_t depth_limit_ = 0;
  Duration longest_interval_{};
  std::optional<Duration> assumed_interval_;
};

}  // namespace

Tally Causes::total() const {
  Tally sum;
  for (const auto& [cause, tally] : by_cause) sum += tally;
  return sum;
}

bool isCoarse(const Code& code) {
  // The wrapper of a native method has no lines to get wrong.
  return code.kind == CodeKind::Compiled && !code.compilation.is_detailed &&
         !code.compilation.compiler.empty();
}

Quality assessQuality(const Selection& selection) {
  return Assessment(selection).run();
}

std::vector<Warning> fileWarnings(const Profile& profile) {
  std::vector<Warning> warnings;
  std::ranges::copy_if(profile.warnings, std::back_inserter(warnings), isAboutInput);
  return warnings;
}

std::vector<Warning> inputWarnings(const Selection& selection) {
  std::vector<Warning> warnings = fileWarnings(selection.profile());
  if (selection.samples().empty()) warnings.insert(warnings.begin(), noSamples(selection));
  return warnings;
}

}  // namespace jloupe::tool
