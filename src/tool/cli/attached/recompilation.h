#pragma once

#include "tool/attach/remote_agent.h"

namespace jloupe::tool {

// Has the JVM compile its old code again, and waits until it has mostly done so. If it cannot, this
// says why and returns.
void recompileAndWait(const attach::RemoteAgent& agent);

}  // namespace jloupe::tool
