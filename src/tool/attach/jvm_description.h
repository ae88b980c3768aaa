#pragma once

#include "tool/attach/jvm_state.h"
#include "tool/monitor/observation.h"

namespace jloupe::tool::attach {

// From the JVM's counters. Without those, from its files, its threads and its command line.
JvmDescription describeJvm(const Process& process, const JvmState& state);

}  // namespace jloupe::tool::attach
