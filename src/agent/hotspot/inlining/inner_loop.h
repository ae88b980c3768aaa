#pragma once

#include <cstdint>
#include <optional>

#include "agent/hotspot/debug_info.h"

// C2 inlines some calls last, such as boxing and method handles. It then gives the place of the
// last such call to instructions that it makes later, which may be most of an unrolled loop
// elsewhere. This gives them back to the loop. Signal-safe.

namespace jloupe::agent {

// The first instruction from `pc` on that is neither plain nor a forward branch, or else `limit`.
Address endOfStraightCode(Address pc, Address limit);

// A loop of machine code with no call, jump or other loop in it.
class InnerLoop {
 public:
  static constexpr Address kLargestSize = 2048;

  // Nothing unless one ends with the instruction at `last`.
  static std::optional<InnerLoop> endingAt(const VmLayout& vm, Address blob, Address last);

  // A line of the loop if the instruction is in it and `place` cannot be. Otherwise `place`.
  [[nodiscard]] Attribution confine(Address pc, const Attribution& place) const;

 private:
  InnerLoop(const VmLayout& vm, Address blob, AddressRange body);

  [[nodiscard]] std::int32_t offsetOf(Address pc) const;
  [[nodiscard]] std::uint32_t findScopeOfPoll() const;

  const VmLayout* vm_;
  Address blob_;
  AddressRange body_;
  std::uint32_t scope_of_poll_;  // 0 if there is none.
};

}  // namespace jloupe::agent
