#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "agent/arch/address.h"

namespace jloupe::agent {

// Says what about a JVM the agent does not understand.
class UnsupportedJvm : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Reads libjvm's own static data, which is always there. Unlike `peek`, it is fast before the agent
// has decided to guard its reads.
template <typename T = Address>
T loadStatic(Address address) {
  return *reinterpret_cast<const T*>(address);
}

// The description of its own C++ types that HotSpot exports for debuggers.
struct VmTables {
  struct FieldEntry {
    std::string_view type;
    std::string_view name;
    Address place;  // The offset of a member, or the address of a static field.
  };
  struct NumberEntry {
    std::string_view name;
    std::int64_t value;
  };

  // `libjvm` is a handle from dlopen. Throws UnsupportedJvm.
  static VmTables exportedBy(void* libjvm);

  // A name is "Type::_field". Fields move between JDKs, so the first name that exists is used.
  using Names = std::initializer_list<std::string_view>;
  [[nodiscard]] std::optional<Address> findField(Names names) const;

  // These throw UnsupportedJvm, with the name that is missing.
  [[nodiscard]] Address field(Names names) const;
  [[nodiscard]] Address sizeOf(Names types) const;
  [[nodiscard]] std::int64_t constant(Names names) const;

  std::vector<FieldEntry> fields;
  std::vector<NumberEntry> sizes;
  std::vector<NumberEntry> constants;
};

}  // namespace jloupe::agent
