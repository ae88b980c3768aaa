#pragma once

#include <jni.h>

#include <cstdint>
#include <optional>

namespace jloupe::agent {

// The bytes of Metaspace that are free, short of the last tenth of -XX:MaxMetaspaceSize. Nothing if
// the JVM does not tell. It runs Java code and loads classes, so ask only if that flag is set.
std::optional<std::int64_t> findSpareMetaspace(JNIEnv* env);

}  // namespace jloupe::agent
