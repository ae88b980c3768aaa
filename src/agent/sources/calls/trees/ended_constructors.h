#pragma once

#include <jvmti.h>

#include "agent/sources/calls/catalog.h"
#include "agent/sources/calls/trees/tree_memory.h"

namespace jloupe::agent {

// The tree's current node is a constructor in its call of super(). Either that has called `site`,
// or it has thrown, which no probe can see. The thread's real stack tells which. For the probe's
// native method.
void leaveEndedConstructors(jvmtiEnv* jvmti, JNIEnv* env, const Catalog& catalog, CallTree& tree,
                            SiteId site);

}  // namespace jloupe::agent
