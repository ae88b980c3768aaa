#include "tool/analysis/quality/quality.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>

#include "common/events/perf_pacing.h"
#include "tool/analysis/quality/call_quality.h"
#include "tool/analysis/quality/clock_warnings.h"
#include "tool/analysis/quality/coarse_code.h"
#include "tool/analysis/quality/event_warnings.h"
#include "tool/analysis/quality/live_quality.h"
#include "tool/analysis/quality/missing_samples.h"
#include "tool/analysis/quality/span_warnings.h"
#include "tool/analysis/quality/stack_warnings.h"
#include "tool/analysis/tables/tables.h"

namespace jloupe::tool {
namespace {

bool isAboutFile(const Warning& warning) {
  return warning.code.ends_with("-file");
}

void countDropped(const Recording& recording, std::string_view event, Quality& quality) {
  for (std::string_view source = event; !source.empty();
       source = kindOfEvent(source).derived_from) {
    if (const auto found = recording.dropped.find(source); found != recording.dropped.end()) {
      for (const auto& [cause, tally] : found->second) quality.lost.by_cause[cause] += tally;
    }
    const auto thinned = recording.thinned.find(source);
    if (thinned != recording.thinned.end()) quality.thinned += thinned->second;
  }
}

void measureRecordings(const Selection& selection, Quality& quality) {
  const Profile& profile = selection.profile();
  const Track& track = selection.track();
  const auto totals = recordingTotals(profile, track);
  auto total = totals.begin();
  std::uint64_t sampled_time = 0;
  std::uint64_t late_time = 0;
  for (const Recording& recording : profile.recordings) {
    const Tally& sampled = *total++;
    if (track.kind().is_cpu_time) {
      sampled_time += sampled.value;
      late_time += recording.late_time;
      for (const auto& [cause, tally] : recording.lost) quality.lost.by_cause[cause] += tally;
      const bool has_only_spans =
          profile.tracks.empty() && !recording.sampling.contains(track.event);
      if (recording.process_time && recording.chosen_threads.empty() && !has_only_spans) {
        if (!quality.coverage) quality.coverage.emplace();
        quality.coverage->process += *recording.process_time;
        quality.coverage->sampled += sampled.value;
      }
    }
    countDropped(recording, track.event, quality);
    const auto entry = recording.sampling.find(track.event);
    if (entry == recording.sampling.end()) continue;
    const Sampling& sampling = entry->second;
    const ClockUse use{.recorder = recording.recorder,
                       .clock = sampling.clock,
                       .interval = sampling.interval,
                       .meaning = meaningOfClock(sampling, track.kind()),
                       .period = sampling.period,
                       .precision = sampling.precision};
    if (std::ranges::count(quality.clocks, use) == 0) quality.clocks.push_back(use);
  }
  quality.late = std::min(shareOf(late_time, sampled_time), 1.0);
}

// Samples of unequal weights tell only as much as this many equal ones.
double effectiveCountOf(const Selection& selection) {
  double squares = 0;
  for (const Sample* sample : selection.samples()) {
    const auto weight = static_cast<double>(sample->weight);
    squares += weight * weight / static_cast<double>(sample->records);
  }
  const auto total = static_cast<double>(selection.total().value);
  return squares > 0 ? total * total / squares : 1;
}

bool samplesInRuns(const ClockUse& use) {
  return use.recorder == Recorder::Jloupe && use.clock == "perf" && use.interval > Duration() &&
         use.interval <= kLongestIntervalInRuns;
}

void measureMargin(const Selection& selection, Quality& quality) {
  const std::uint64_t samples = selection.total().samples;
  const bool has_every_one = selection.track().kind().isMeasured() && quality.thinned == 0;
  if (samples == 0 || has_every_one) return;
  const double count = selection.track().kind().is_cpu_time ? effectiveCountOf(selection)
                                                            : static_cast<double>(samples);
  const double widening = std::ranges::any_of(quality.clocks, samplesInRuns) ? kErrorOfRuns : 1;
  quality.margin = 1.96 * widening * std::sqrt(0.25 / count) + quality.late;
}

std::vector<Warning> sampleCountWarnings(const Selection& selection, const Quality& quality) {
  const std::uint64_t samples = selection.total().samples;
  if (quality.margin == 0 || samples >= kEnoughSamples) return {};
  return {{"few-samples", fmt::format("Only {}: a share may be off by {:.0f} points. {}",
                                      formatCount(samples, "sample"), 100 * quality.margin,
                                      adviseOnMoreSamples(selection.track().kind()))}};
}

// Those of the agent and the importers, with damaged files first.
std::vector<Warning> storedWarnings(const Profile& profile) {
  std::vector<Warning> warnings = profile.warnings;
  std::ranges::stable_partition(warnings, isAboutFile);
  return warnings;
}

// For recordings that lack their end, or some of the threads.
std::vector<Warning> extentWarnings(const Profile& profile) {
  std::vector<Warning> warnings;
  std::set<std::string> chosen_threads;
  for (const Recording& recording : profile.recordings) {
    chosen_threads.insert(recording.chosen_threads.begin(), recording.chosen_threads.end());
    if (recording.finished) continue;
    warnings.push_back(
        {"unfinished-recording",
         fmt::format("{} has no end: it is still being recorded, or its JVM was killed or could "
                     "not write. The last seconds may be missing.",
                     recording.file)});
  }
  if (!chosen_threads.empty()) {
    warnings.push_back({"some-threads", fmt::format("Only these threads were recorded: {}.",
                                                    fmt::join(chosen_threads, ", "))});
  }
  return warnings;
}

}  // namespace

Tally Causes::total() const {
  Tally sum;
  for (const auto& [cause, tally] : by_cause) sum += tally;
  return sum;
}

std::string_view Causes::largest() const {
  const auto samplesOf = [](const auto& entry) { return entry.second.samples; };
  return std::ranges::max_element(by_cause, {}, samplesOf)->first;
}

bool Quality::uses(Recorder recorder) const {
  return std::ranges::count(clocks, recorder, &ClockUse::recorder) > 0;
}

bool isCoarse(const Code& code) {
  // The wrapper of a native method has no lines to get wrong.
  return code.kind == CodeKind::Compiled && !code.compilation.is_detailed &&
         !code.compilation.compiler.empty();
}

Quality assessQuality(const Selection& selection) {
  Quality quality;
  measureRecordings(selection, quality);
  if (!selection.track().kind().isExact()) {
    measureStacks(selection, quality);
  }
  if (selection.track().kind().isSampled()) measureMargin(selection, quality);
  const auto add = [&](std::vector<Warning> more) {
    std::ranges::move(more, std::back_inserter(quality.warnings));
  };
  if (selection.samples().empty()) quality.warnings.push_back(explainNoSamples(selection));
  add(storedWarnings(selection.profile()));
  add(callWarnings(selection));
  add(liveWarnings(selection));
  add(otherEventWarnings(selection));
  add(spanWarnings(selection));
  add(sampleCountWarnings(selection, quality));
  add(debugInfoWarnings(selection));
  add(coverageWarnings(selection, quality));
  add(stackWarnings(selection, quality));
  add(emptyEventWarnings(selection));
  add(extentWarnings(selection.profile()));
  add(recorderWarnings(selection, quality));
  return quality;
}

bool isAboutInput(const Warning& warning) {
  constexpr auto kOfNoSamples = std::to_array<std::string_view>(
      {"no-samples", "no-match", "nothing-selected", "no-calls", "no-collection"});
  return isAboutFile(warning) || std::ranges::count(kOfNoSamples, warning.code) > 0;
}

}  // namespace jloupe::tool
