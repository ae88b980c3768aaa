#pragma once

#include "agent/writer/subject.h"
#include "common/jfr/encoder.h"
#include "common/options/agent_options.h"

namespace jloupe::agent {

// What each chunk says of the JVM and of how it was sampled.
void putContextEvents(jfr::Encoder& events, jfr::Ticks time, const JvmFacts& facts,
                      const AgentOptions& options);

}  // namespace jloupe::agent
