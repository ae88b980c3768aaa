#pragma once

#include <memory>
#include <span>

#include "agent/sources/source.h"

namespace jloupe::agent {

// The static functions and the constructor of one subclass of Source.
struct SourceKind {
  std::optional<EventNames> (*events_in)(const AgentOptions& options);
  void (*check)(const AgentOptions& options, const Jvm& jvm);
  std::unique_ptr<Source> (*make)(const SourceContext& context);
};

// In the order in which they are made, started and stopped.
std::span<const SourceKind> sourceKinds();

}  // namespace jloupe::agent
