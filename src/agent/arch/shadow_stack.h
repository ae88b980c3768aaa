#pragma once

#include <array>
#include <cstddef>

#include "agent/arch/peek.h"

namespace jloupe::agent::arch {

// A thread's stack as a Lookahead sees it: stores are only remembered, and write no memory.
class ShadowStack {
 public:
  void reset(AddressRange bounds, Address sp) {
    bounds_ = bounds;
    first_sp_ = sp;
    count_ = 0;
    overflowed_ = false;
  }

  // False once a store was dropped for lack of room, or if `sp` has left the stack.
  [[nodiscard]] bool canFollow(Address sp) const { return !overflowed_ && bounds_.contains(sp); }

  [[nodiscard]] Address load(Address address) const {
    if (!bounds_.contains(address)) return 0;
    const std::size_t index = indexOf(address);
    return index < count_ ? stores_[index].value : peek(address);
  }

  void store(Address address, Address value) {
    // Exception stubs replace their return address with a handler that is not known yet. The old
    // one still names the caller.
    if (!bounds_.contains(address) || (value == 0 && address >= first_sp_)) return;
    const std::size_t index = indexOf(address);
    if (index == stores_.size()) {
      overflowed_ = true;
      return;
    }
    if (index == count_) ++count_;
    stores_[index] = {.address = address, .value = value};
  }

 private:
  struct Store {
    Address address;
    Address value;
  };

  [[nodiscard]] std::size_t indexOf(Address address) const {
    std::size_t index = 0;
    while (index < count_ && stores_[index].address != address) ++index;
    return index;
  }

  AddressRange bounds_;
  Address first_sp_ = 0;
  std::array<Store, 64> stores_{};
  std::size_t count_ = 0;
  bool overflowed_ = false;
};

}  // namespace jloupe::agent::arch
