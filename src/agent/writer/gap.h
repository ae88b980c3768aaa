#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "agent/os/clocks.h"
#include "agent/store/store.h"

namespace jloupe::agent {

// Samples that are not in the file, by event.
class UnwrittenSamples {
 public:
  void add(EventId event, Loss more);
  void add(const UnwrittenSamples& more);

  [[nodiscard]] Loss of(EventId event) const { return by_event_[static_cast<std::size_t>(event)]; }
  [[nodiscard]] std::uint64_t count() const;

 private:
  std::array<Loss, UINT8_MAX + 1> by_event_{};
};

// A time in which samples did not reach a file.
struct Gap {
  Nanos start;        // Monotonic: the last write that worked.
  std::string cause;  // A sentence without its full stop.
  UnwrittenSamples lost{};
  bool is_announced = false;

  // For the user, as of now.
  [[nodiscard]] std::string describe() const;
};

}  // namespace jloupe::agent
