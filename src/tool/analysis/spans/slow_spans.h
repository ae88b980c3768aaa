#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "tool/analysis/findings/finding.h"
#include "tool/analysis/ownership/users_code.h"
#include "tool/analysis/spans/chosen_spans.h"
#include "tool/analysis/spans/delays.h"

// Sets the slow spans of a name beside the normal ones. docs/reference/reading-spans.md explains
// the method.

namespace jloupe::tool {

// Times are in nanoseconds, and those of an average span.
struct DelayedLine {
  Place place;
  double extra = 0;
};

struct DelayPart {
  Delay delay{};
  double slow = 0;
  double normal = 0;
  std::optional<std::uint64_t> samples{};  // In the slow spans. Nothing if the time was measured.
  // Of the extra time, from sampling alone.
  double standard_error = 0;
  std::vector<DelayedLine> lines{};  // The user's that have extra time, the largest first.

  [[nodiscard]] double extra() const { return slow - normal; }
  // Those that have a good part of the extra time.
  [[nodiscard]] std::span<const DelayedLine> mainLines() const;
  [[nodiscard]] std::optional<Place> mainPlace() const {
    return mainLines().empty() ? std::nullopt : std::optional(lines.front().place);
  }
  [[nodiscard]] bool isSure() const { return std::abs(extra()) > 3 * standard_error; }
};

struct SlowSpans {
  SpanNameId name{};
  SlowAndNormal groups;
  bool is_estimate = false;  // Its counts are.
  bool has_waits = false;    // Whether wall time was sampled.
  // Those that the recording can tell, the largest extra time first. They do not overlap.
  std::vector<DelayPart> parts{};
  // What ran beside the span's own thread, and is no part of its time.
  std::optional<DelayPart> beside{};

  [[nodiscard]] double extra() const { return groups.slow.mean() - groups.normal.mean(); }
  [[nodiscard]] const DelayPart* find(Delay delay) const;  // Null if it is not among the parts.
  // What the parts leave of the spans' time. Chance can make it negative.
  [[nodiscard]] DelayPart rest() const;
};

// For each of those names that has slow spans by its limit, the one with the most extra time in all
// first. It uses all samples of the chosen spans, of whichever event.
std::vector<SlowSpans> compareSlowSpans(const Profile& profile, const UsersCode& users,
                                        const ChosenSpans& chosen,
                                        const std::map<SpanNameId, Duration>& limits);

// By the selection's --slower-than. Empty without it.
std::vector<SlowSpans> compareSlowSpans(const Selection& selection, const UsersCode& users,
                                        const ChosenSpans& chosen);

// Where the tail starts if the user does not say: at p99, or at p99.9 if that has most of its time,
// or at p90 if p99 leaves too few spans. Nothing if that does too.
std::optional<Slowness> tailOf(const Latencies& latencies);
std::vector<SlowSpans> compareTails(const Profile& profile, const UsersCode& users,
                                    const ChosenSpans& chosen);

}  // namespace jloupe::tool
