#pragma once

#include <jni.h>

#include "agent/hotspot/vm_tables.h"

namespace jloupe::agent {

// GetEnv for JVMTI, without its lasting cost.
//
// From JDK 21 on, GetEnv has every virtual thread report each mount and unmount to JVMTI, and
// HotSpot has no safe way back. This leaves that step out, so the environment gets no events of
// virtual threads' life. The next GetEnv, of this agent or another, takes the step as if it were
// the first. Where the step cannot be found, this is the plain call.
jint getJvmtiQuietly(JavaVM* vm, const VmTables& tables, bool is_starting, void** jvmti);

}  // namespace jloupe::agent
