#pragma once

#include <string>
#include <vector>

#include "common/options/option_table.h"

// Turns the flags of `record` and `start` into the agent's words.

namespace jloupe::tool {

// The recording's flags on a command line, with their values as they were typed.
struct GivenFlags {
  std::vector<std::pair<Option, std::string>> values;
  bool implies_calls = false;

  void add(const Option& option, std::string_view value);
};

// What to record, however the agent gets into the JVM.
struct AgentRequest {
  std::string words;     // Without a file: "start,event=cpu,interval=10ms".
  AgentOptions options;  // As the agent will parse the words.
};

// Throws UsageError, which names the flag.
AgentRequest requestOf(const GivenFlags& flags);

// "-i,--interval"
std::string namesOf(const Flag& flag);

// "cpu every 10 ms", "cpu every 10 ms and page-faults"
std::string describeEvents(const AgentOptions& options);

}  // namespace jloupe::tool
