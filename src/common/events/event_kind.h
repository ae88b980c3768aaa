#pragma once

#include <cstdint>
#include <string_view>

namespace jloupe {

// What a sample's weight counts.
enum class Unit : std::uint8_t { Nanoseconds, Samples, Events, Bytes };

// The one number with which a user tunes an event, as in `--lock 1ms` and the agent's `lock=1ms`.
struct EventSetting {
  enum class Kind : std::uint8_t {
    None,       // With an `option`, that is a switch of the tool which adds the event.
    Interval,   // Nanoseconds between samples.
    Size,       // Bytes between samples.
    Threshold,  // Nanoseconds. Anything shorter is not recorded.
  };

  Kind kind = Kind::None;
  std::string_view option{};  // Without dashes. Events that name one option share its value.
  std::uint64_t usual = 0;
  std::string_view help{};
  bool follows_interval = false;    // `-i` and the agent's `interval` set it too.
  bool takes_call_options = false;  // `--calls-in` and its kin apply. One such event runs at most.
};

// Everything that the agent and the tool know about an event, apart from how it is captured.
struct EventKind {
  std::string_view name;
  std::string_view description{};  // What a sample is, for --help and the quality view.
  Unit unit = Unit::Nanoseconds;
  bool can_be_chosen = false;  // With `-e`. The other events come with one that can, or from files.
  EventSetting setting{};
};

}  // namespace jloupe
