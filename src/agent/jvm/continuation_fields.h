#pragma once

#include <jni.h>

#include <optional>

#include "agent/hotspot/continuations.h"

namespace jloupe::agent {

// JVM_FindClassFromBootLoader. Unlike FindClass, it does not initialize the class.
using FindBootClass = jclass(JNICALL*)(JNIEnv*, const char*);

// Needs a Java thread. Nothing if a class or a field is missing.
std::optional<ContinuationFields> findContinuationFields(JNIEnv* env, FindBootClass find_class,
                                                         const MethodLayout& methods);

}  // namespace jloupe::agent
