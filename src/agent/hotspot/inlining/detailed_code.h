#pragma once

#include <cstdint>

#include "agent/hotspot/debug_info.h"

// Even with full debug info, C2 writes no record for many an instruction that it has made while
// optimizing, and the next record then covers it. These give a slow instruction back to a
// neighbouring record where the covering one's method cannot have caused it. Signal-safe.

namespace jloupe::agent {

Attribution attributeInstruction(const VmLayout& vm, Address blob, std::int32_t offset);

// Also for the sample after a slow instruction, and for one in an InnerLoop.
Attribution attributeSample(const VmLayout& vm, Address blob, std::int32_t offset);

}  // namespace jloupe::agent
