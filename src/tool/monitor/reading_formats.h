#pragma once

#include "tool/export/output.h"
#include "tool/monitor/meter.h"

namespace jloupe::tool {

// A reading is one line. It counts from the JVM's start, in nanoseconds and bytes.
void writeReadingAsJson(int pid, const Reading& reading, Output& out);
void writeReadingAsCsv(const Reading& reading, Output& out);
void writeCsvHeading(Output& out);

}  // namespace jloupe::tool
