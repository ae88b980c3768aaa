#include "tool/export/diff_report.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "tool/export/views/parts.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

std::string formatAmount(const Diff& diff, double amount) {
  if (diff.measure == Measure::Share) return fmt::format("{:.1f}%", 100 * amount);
  if (diff.unit != Unit::Nanoseconds && diff.unit != Unit::Bytes) {
    return amount < 100 ? fmt::format("{:.3g}", amount) : fmt::format("{:.0f}", amount);
  }
  constexpr double kLongest = 1e19;  // A bound from very few runs can pass 64 bits.
  return formatValue(static_cast<std::uint64_t>(std::min(amount, kLongest)), diff.unit);
}

std::string formatDifference(const Diff& diff, double amount) {
  if (diff.measure == Measure::Share) return fmt::format("{:+.1f}", 100 * amount);
  return (amount < 0 ? "-" : "+") + formatAmount(diff, std::abs(amount));
}

std::string formatGrowth(const Change& change) {
  if (change.base == 0) return "new";
  const double percent = 100 * change.difference() / change.base;
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 1000 ? 1 : 0);
}

struct DiffRow {
  std::string name;
  Change change;
};

class DiffTables {
 public:
  DiffTables(const Diff& diff, const DiffFocus& focus, std::size_t most_rows, Output& out)
      : diff_(diff), focus_(focus), most_rows_(most_rows), out_(out) {}

  void write() {
    if (diff_.measure == Measure::Time)
      writeTable("Whole program",
                 {{fmt::format("all {}s", kindOfEvent(diff_.event).recordNoun()), diff_.whole}});
    writeTable("Self, by method", selfRows());
    writeTable("Total, by method (significant only)", totalRows());
    writeTable("Self, by line (significant only)", lineRows());
  }

 private:
  [[nodiscard]] bool shows(MethodId method, const Change& change) const {
    return focus_.isLargeEnough(diff_, change) && focus_.covers(diff_, method);
  }

  [[nodiscard]] std::vector<DiffRow> selfRows() const {
    std::vector<DiffRow> rows;
    for (const auto& [method, self, total] : diff_.methods) {
      if (shows(method, self)) rows.push_back({printable(diff_.names[method]), self});
    }
    return rows;
  }

  // The clearest change first: it is nearer to the cause than the same change in its callers.
  [[nodiscard]] std::vector<DiffRow> totalRows() const {
    std::vector<DiffRow> rows;
    for (const auto& [method, self, total] : diff_.methods) {
      const bool has_callees = total.base > self.base || total.candidate > self.candidate;
      if (total.isSignificant() && has_callees && shows(method, total)) {
        rows.push_back({printable(diff_.names[method]), total});
      }
    }
    std::ranges::stable_sort(rows, std::greater(), [](const DiffRow& row) {
      return std::abs(row.change.difference()) / (row.change.high - row.change.low);
    });
    return rows;
  }

  [[nodiscard]] std::vector<DiffRow> lineRows() const {
    std::vector<DiffRow> rows;
    for (const auto& [method, line, self] : diff_.lines) {
      if (self.isSignificant() && line != kNoLine && shows(method, self)) {
        rows.push_back({placeName(diff_.names, method, line), self});
      }
    }
    return rows;
  }

  void writeTable(std::string_view title, const std::vector<DiffRow>& rows) {
    if (rows.empty()) return;
    const bool in_points = diff_.measure == Measure::Share;
    out_.print("\n{}\n",
               out_.bold(fmt::format("{:>8} {:>8} {:>8}  {:^22}  {:4}  {}", "Base", "New", "Change",
                                     in_points ? "Interval, in points" : "Interval", "", title)));
    const std::size_t shown = std::min(rows.size(), most_rows_);
    for (const auto& [name, change] : std::span(rows).first(shown)) {
      const std::string verdict =
          change.low > 0 ? out_.alarming("more") : std::string(change.high < 0 ? "less" : "    ");
      out_.print("{:>8} {:>8} {:>8}  {:>9} to {:<9}  {}  {}\n", formatAmount(diff_, change.base),
                 formatAmount(diff_, change.candidate), formatGrowth(change),
                 formatDifference(diff_, change.low), formatDifference(diff_, change.high), verdict,
                 name);
    }
    writeHiddenRows(rows.size() - shown, out_);
  }

  const Diff& diff_;
  const DiffFocus& focus_;
  std::size_t most_rows_;
  Output& out_;
};

void writeChangeMembers(const Change& change, JsonWriter& json) {
  json.member("base", change.base);
  json.member("new", change.candidate);
  json.member("low", change.low);
  json.member("high", change.high);
  json.member("significant", change.isSignificant());
}

void writeSide(std::string_view name, const DiffSide& side, JsonWriter& json) {
  json.key(name).object([&] {
    json.member("samples", side.samples);
    json.key("files").array([&] {
      for (const std::string& file : side.files) json.value(file);
    });
  });
}

std::string_view quantityName(Regression::Of of) {
  constexpr std::array<std::string_view, 3> kNames = {"whole", "self", "total"};
  return kNames.at(static_cast<std::size_t>(of));
}

std::string_view evidenceName(Evidence evidence) {
  constexpr std::array<std::string_view, 3> kNames = {"samples", "runs", "exact"};
  return kNames.at(static_cast<std::size_t>(evidence));
}

std::string describeIntervals(const Diff& diff) {
  if (diff.evidence != Evidence::ExactValues) {
    return fmt::format(
        "Intervals come from {}. All hold together with {:.0f}% confidence.",
        diff.evidence == Evidence::SpreadOfRuns ? "the spread between runs" : "the sample counts",
        100 * kDiffConfidence);
  }
  if (diff.precision == Precision::ExactCounts)
    return "The counts are exact, so every difference is marked.";
  return fmt::format("Intervals only allow for a machine that was {} times as fast or as slow.",
                     kSpeedAllowance);
}

}  // namespace

std::vector<std::string> describeDiff(const Diff& diff) {
  const EventKind& kind = kindOfEvent(diff.event);
  const auto side = [&](const DiffSide& runs) {
    return fmt::format("{} with {}", formatCount(runs.files.size(), "run"),
                       formatCount(runs.samples, kind.recordNoun()));
  };
  const std::string event = printable(titleOfEvent(diff.event));
  std::string subject = diff.unit == Unit::Samples ? "samples" : event;
  if (diff.unit == Unit::Nanoseconds) subject += " time";
  if (kind.countsCalls()) subject = kind.timesCalls() ? "time in calls" : "calls";
  return {fmt::format("Base: {}. New: {}.", side(diff.base), side(diff.candidate)),
          fmt::format("Values are {}the {} of an average run.",
                      diff.measure == Measure::Share ? "shares of " : "", subject),
          describeIntervals(diff)};
}

std::string describeRegression(const Diff& diff, const Regression& regression) {
  const auto& [of, method, change] = regression;
  return fmt::format(
      "{} went from {} to {} ({})",
      method ? fmt::format("{} ({})", diff.names[*method], quantityName(of)) : "the whole program",
      formatAmount(diff, change.base), formatAmount(diff, change.candidate), formatGrowth(change));
}

void writeDiffText(const Diff& diff, const DiffFocus& focus, std::size_t most_rows, Output& out) {
  for (const std::string& sentence : describeDiff(diff)) out.print("{}\n", sentence);
  DiffTables(diff, focus, most_rows, out).write();
  const bool changed =
      diff.whole.isSignificant() || std::ranges::any_of(diff.methods, [](const MethodChange& row) {
        return row.self.isSignificant() || row.total.isSignificant();
      });
  out.write(changed ? "\nOnly \"more\" and \"less\" mark a significant change."
                    : "\nNo method changed significantly.");
  if (focus.min_share > 0) {
    out.print(" Rows under {:g}% are left out (--min-share).", 100 * focus.min_share);
  }
  out.write("\n");
}

void writeDiffJson(const Diff& diff, const DiffFocus& focus,
                   std::span<const Regression> regressions, Output& out) {
  const auto inFocus = [&](auto rows) {
    std::erase_if(rows, [&](const auto& row) { return !focus.covers(diff, row.method); });
    return rows;
  };
  const bool shares = diff.measure == Measure::Share;
  JsonWriter json(out);
  json.object([&] {
    json.member("event", diff.event);
    json.member("measure", shares ? "share" : "time");
    json.member("unit", shares ? "share" : unitName(diff.unit));
    json.member("intervals", evidenceName(diff.evidence));
    json.member("confidence", kDiffConfidence);
    writeSide("base", diff.base, json);
    writeSide("new", diff.candidate, json);
    json.key("whole").object([&] { writeChangeMembers(diff.whole, json); });
    json.objects("rows", inFocus(diff.methods), [&](const MethodChange& row) {
      json.member("method", diff.names[row.method]);
      writeChangeMembers(row.self, json);
      json.key("total").object([&] { writeChangeMembers(row.total, json); });
    });
    json.objects("lines", inFocus(diff.lines), [&](const LineChange& row) {
      json.member("method", diff.names[row.method]);
      json.member("line", row.line);
      writeChangeMembers(row.self, json);
    });
    json.objects("regressions", regressions, [&](const Regression& regression) {
      const std::optional<MethodId>& method = regression.method;
      json.member("method", method ? std::optional(diff.names[*method]) : std::nullopt);
      json.member("of", quantityName(regression.of));
      writeChangeMembers(regression.change, json);
    });
    writeWarnings(diff.warnings, json);
  });
}

}  // namespace jloupe::tool
