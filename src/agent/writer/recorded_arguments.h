#pragma once

#include <string>
#include <utility>
#include <vector>

#include "agent/jvm/facts.h"

namespace jloupe::agent {

// How the JVM was started, as a recording states it. Lists are joined by spaces.
struct RecordedArguments {
  std::string arguments;
  std::string flags;
  std::string command;
  std::vector<std::pair<std::string, std::string>> properties;
};

RecordedArguments argumentsAsGiven(const JvmFacts& facts);
RecordedArguments argumentsWithoutSecrets(const JvmFacts& facts);

}  // namespace jloupe::agent
