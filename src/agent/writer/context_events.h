#pragma once

#include "agent/writer/recorded_jvm.h"
#include "common/jfr/encoder.h"
#include "common/options/agent_options.h"

namespace jloupe::agent {

// What each chunk says of the JVM and of how it was sampled.
void putContextEvents(jfr::Encoder& events, jfr::Ticks time, const JvmFacts& facts,
                      const MainSampling& main, const AgentOptions& options);

// A setting for other readers, by async-profiler's name for it.
void putSetting(jfr::Encoder& events, jfr::Ticks time, std::string_view name,
                std::string_view value);

}  // namespace jloupe::agent
