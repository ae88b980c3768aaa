#pragma once

#include <span>

#include "tool/export/output.h"
#include "tool/monitor/observation.h"

namespace jloupe::tool {

void writeJvmTable(std::span<const JvmDescription> jvms, Output& out);
void writeJvmsAsJson(std::span<const JvmDescription> jvms, Output& out);

}  // namespace jloupe::tool
