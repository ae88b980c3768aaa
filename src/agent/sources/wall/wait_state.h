#pragma once

#include <optional>
#include <span>

#include "agent/store/frame.h"
#include "agent/store/record_table.h"
#include "common/jvm/thread_state.h"

namespace jloupe::agent {

// Why a thread with this stack is off the CPU. `in_native` is the JVM's word on it.
ThreadState whyWaiting(const RecordTable& records, std::span<const Frame> frames,
                       std::optional<long> system_call, bool in_native);

}  // namespace jloupe::agent
