#pragma once

#include "tool/attach/process/process.h"

namespace jloupe::tool::attach {

// Connects to HotSpot's attach listener, which then takes one command. If the JVM has not started
// its listener, asks it to, but only where the signal for that can do no harm. Throws Failure.
Handle connectToListener(const Process& jvm);

}  // namespace jloupe::tool::attach
