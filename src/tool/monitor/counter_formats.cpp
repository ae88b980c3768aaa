#include "tool/monitor/counter_formats.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "tool/export/json_writer.h"
#include "tool/profile/text.h"
#include "tool/profile/units.h"

namespace jloupe::tool {
namespace {

struct UnitCorrection {
  std::string_view prefix;
  PerfUnit declared;
  std::string_view unit;
};

// Where the declared unit would make a wrong number.
constexpr auto kUnitCorrections = std::to_array<UnitCorrection>({
    {"sun.cls.defineAppClasses", PerfUnit::Ticks, "events"},
    {"sun.gc.policy.", PerfUnit::Ticks, "none"},  // Milliseconds and percentages.
    {"sun.gc.tlab.", PerfUnit::Bytes, "words"},
});

std::string_view counterUnit(const PerfCounter& counter) {
  if (counter.is_text) return "string";
  for (const auto& [prefix, declared, unit] : kUnitCorrections) {
    if (counter.unit == declared && counter.name.starts_with(prefix)) return unit;
  }
  switch (counter.unit) {
    case PerfUnit::Bytes: return "bytes";
    case PerfUnit::Ticks: return "ticks";
    case PerfUnit::Events: return "events";
    case PerfUnit::Hertz: return "hertz";
    default: return "none";
  }
}

std::optional<Duration> counterTime(const PerfData& data, const PerfCounter& counter) {
  return counterUnit(counter) == "ticks" ? data.timeOf(counter.number()) : std::nullopt;
}

// sun.rt.safepointTime becomes hsperf_sun_rt_safepoint_time.
std::string metricStem(std::string_view counter) {
  std::string stem = "hsperf_";
  bool after_lower = false;
  for (const unsigned char c : counter) {
    const bool is_separator = std::isalnum(c) == 0;
    if ((is_separator || (after_lower && std::isupper(c) != 0)) && stem.back() != '_') stem += '_';
    if (!is_separator) stem += static_cast<char>(std::tolower(c));
    after_lower = std::islower(c) != 0;
  }
  return stem;
}

std::string escapedForPrometheus(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (c == '\\' || c == '"') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

void writeCounterTable(const PerfData& data, std::span<const PerfCounter> chosen, Output& out) {
  constexpr std::size_t kWidestColumn = 56;
  std::size_t width = 0;
  for (const PerfCounter& counter : chosen) width = std::max(width, counter.name.size());
  for (const PerfCounter& counter : chosen) {
    out.print("{:{}}  ", printable(counter.name), std::min(width, kWidestColumn));
    if (counter.is_text) {
      out.print("\"{}\"\n", printable(counter.text()));
      continue;
    }
    out.print("{}", counter.number());
    if (const std::string_view unit = counterUnit(counter); unit != "none") out.print(" {}", unit);
    const std::optional<Duration> time = counterTime(data, counter);
    out.write(time && time != Duration{} ? " (" + formatDuration(*time) + ")\n" : "\n");
  }
}

void writeCountersAsJson(std::span<const PerfCounter> chosen, Output& out) {
  JsonWriter json(out);
  json.object([&] {
    json.key("counters").object([&] {
      for (const PerfCounter& counter : chosen) {
        json.key(toUtf8(counter.name));
        counter.is_text ? json.value(toUtf8(counter.text())) : json.value(counter.number());
      }
    });
    json.key("units").object([&] {
      for (const auto& counter : chosen) json.member(toUtf8(counter.name), counterUnit(counter));
    });
  });
}

void writeCountersForPrometheus(const PerfData& data, std::span<const PerfCounter> chosen,
                                Output& out) {
  std::map<std::string, int> uses;
  for (const PerfCounter& counter : chosen) {
    const std::optional<Duration> time = counterTime(data, counter);
    const std::string_view unit = time ? "seconds" : counterUnit(counter);
    const bool only_grows = !counter.is_text && counter.variability == PerfVariability::Monotonic;
    std::string ending = counter.is_text ? "_info" : "_" + std::string(unit);
    std::string name = metricStem(counter.name);
    if (unit == "none" || unit == "events" || name.ends_with(ending)) ending.clear();
    name += ending + (only_grows ? "_total" : "");
    // A stem has no two underscores in a row, so this name is new.
    if (const int use = ++uses[name]; use > 1) name += fmt::format("__{}", use);

    out.print("# HELP {} {}\n", name, escapedForPrometheus(counter.name));
    out.print("# TYPE {} {}\n", name, only_grows ? "counter" : "gauge");
    if (counter.is_text) {
      out.print("{}{{value=\"{}\"}} 1\n", name, escapedForPrometheus(counter.text()));
    } else if (time) {
      out.print("{} {}\n", name, std::chrono::duration<double>(*time).count());
    } else {
      out.print("{} {}\n", name, counter.number());
    }
  }
}

}  // namespace jloupe::tool
