#pragma once

#include "agent/store/warnings.h"
#include "common/options/agent_options.h"

namespace jloupe::agent {

// Asks the kernel which clocks this process may have, and warns if that limits the recording.
ClockChoice chooseClock(const AgentOptions& options, Warnings& warnings);

// Whether timers serve until the clock is chosen, so that the JVM's start need not wait for it.
bool timersWillDo(const AgentOptions& options);

// Whether a thread for which no timer is left may have the clock perf-user.
bool mayUsePerfForTimers(const AgentOptions& options);

}  // namespace jloupe::agent
