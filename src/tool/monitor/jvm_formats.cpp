#include "tool/monitor/jvm_formats.h"

#include <algorithm>
#include <array>

#include "tool/export/json_writer.h"
#include "tool/monitor/figures.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

using JvmRow = std::array<std::string, 6>;

JvmRow jvmRow(const JvmDescription& jvm) {
  const auto shown = [](const std::optional<std::string>& text) {
    return printable(text.value_or(kUnavailable));
  };
  std::string main = shown(jvm.main_class);
  if (jvm.inner_pid != jvm.pid) main += fmt::format(" (pid {} in a container)", jvm.inner_pid);
  if (!jvm.has_counters) main += " (no counters)";
  return {std::to_string(jvm.pid), printable(jvm.user),      shortened(shown(jvm.version), 24),
          shown(jvm.collector),    formatUptime(jvm.uptime), main};
}

}  // namespace

void writeJvmTable(std::span<const JvmDescription> jvms, Output& out) {
  std::vector<JvmRow> rows = {{"PID", "USER", "VERSION", "COLLECTOR", "UPTIME", "MAIN CLASS"}};
  std::ranges::transform(jvms, std::back_inserter(rows), jvmRow);
  std::array<std::size_t, std::tuple_size_v<JvmRow>> widths{};
  for (const JvmRow& row : rows) {
    std::ranges::transform(row, widths, widths.begin(), [](const auto& cell, auto width) {
      return std::max(cell.size(), width);
    });
  }
  for (const JvmRow& row : rows) {
    const std::string line =
        fmt::format("{:>{}}  {:{}}  {:{}}  {:{}}  {:>{}}  {}", row[0], widths[0], row[1], widths[1],
                    row[2], widths[2], row[3], widths[3], row[4], widths[4], row[5]);
    out.print("{}\n", &row == rows.data() ? out.bold(line) : line);
  }
}

void writeJvmsAsJson(std::span<const JvmDescription> jvms, Output& out) {
  JsonWriter json(out);
  json.object([&] {
    json.objects("rows", jvms, [&](const JvmDescription& jvm) {
      json.member("pid", jvm.pid);
      json.member("inner_pid", jvm.inner_pid);
      json.member("user", jvm.user);
      json.member("version", jvm.version);
      json.member("collector", jvm.collector);
      json.member("uptime", jvm.uptime.count());
      json.member("main_class", jvm.main_class);
      json.member("has_counters", jvm.has_counters);
    });
  });
}

}  // namespace jloupe::tool
