#pragma once

#include <jvmti.h>

namespace jloupe::agent {

// `jloupe record` adds its installation's folder to sun.boot.library.path, where -Xrun looks for
// the agent. This takes it out before any Java code reads the property. Only while the JVM starts.
void removeXrunFolder(jvmtiEnv* jvmti);

}  // namespace jloupe::agent
