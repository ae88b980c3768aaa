#pragma once

#include <span>

#include "common/jvm/perf_data.h"
#include "tool/export/output.h"

// `chosen` are some of the counters of `data`.

namespace jloupe::tool {

void writeCounterTable(const PerfData& data, std::span<const PerfCounter> chosen, Output& out);
void writeCountersAsJson(std::span<const PerfCounter> chosen, Output& out);
void writeCountersForPrometheus(const PerfData& data, std::span<const PerfCounter> chosen,
                                Output& out);

}  // namespace jloupe::tool
