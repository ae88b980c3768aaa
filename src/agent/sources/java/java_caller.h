#pragma once

#include <functional>

#include "agent/sources/java/java_objects.h"
#include "agent/sources/source.h"

namespace jloupe::agent {

using TakeStack = std::function<void(const StackTaker::Stack&)>;

// In a callback of the JVM's: captures the calling thread's Java frames with the labels of
// `subject`, and passes them to `take`, unless the recording leaves that thread out.
void captureJavaCaller(const SourceContext& context, EventId event, const JavaSubject& subject,
                       const TakeStack& take);

}  // namespace jloupe::agent
