#pragma once

#include <jvmti.h>

#include "agent/hotspot/layout.h"
#include "agent/native/library_table.h"

// What Session passes to CallCounting::instrument, which finds running loops by itself.

namespace jloupe {

struct ClassNames {};

inline ClassNames findLoopingClasses(jvmtiEnv*, JNIEnv*, const VmLayout&, LibraryTable&, int) {
  return {};
}

}  // namespace jloupe
