#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/options/agent_options.h"

// The one table of recording options. The agent's words and the flags of `record` and `start` come
// from it, and so do their help and completions.

namespace jloupe {

// How the tool offers an option. The tool turns the flag into the agent's word.
struct Flag {
  // What a comma in the flag's value means. Between the agent's words it is the separator.
  enum class Comma : std::uint8_t { Text, Separator, Wildcard };

  std::string_view name{};  // Without dashes. Empty if only the agent has the option.
  char letter = 0;
  std::string_view help{};
  std::uint64_t usual = 0;  // The default that the help names, if not 0.
  Comma comma = Comma::Text;
  bool repeats = false;
  bool needs_unit = false;  // To the agent a bare number is nanoseconds, which nobody means here.
  bool implies_calls = false;  // With no `-e`, exact calls are then recorded.
};

struct Option {
  std::string_view word{};   // The agent's. Empty if only the tool has the option.
  std::string_view value{};  // Such as TIME, or [TIME] if the agent lets it be left out. Or empty.
  // Throws OptionError. An option that takes no value gets its own word.
  void (*parse)(AgentOptions& options, std::string_view value) = nullptr;
  Flag flag{};
  const EventKind* event = nullptr;  // In place of `parse`: the option adds and tunes this event.

  void apply(AgentOptions& options, std::string_view text) const;
};

// With the rows that the catalog of events and the table of formats give.
std::vector<Option> optionTable();

bool hasRoomForLabel(const AgentOptions& options, std::size_t bytes);

}  // namespace jloupe
