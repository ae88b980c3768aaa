#pragma once

#include <optional>
#include <string_view>

#include "agent/arch/address.h"

namespace jloupe::agent {

// HotSpot asks each VM operation, on the requesting thread, whether it is to run at all. This finds
// the place of that function, `doit_prologue`, in the virtual table of the operation with this
// name. It needs no symbols. Empty unless there is exactly one such table, and its function does
// nothing but say yes. `in_libjvm` is any address in that library.
std::optional<Address> findOperationPrologue(Address in_libjvm, std::string_view name);

}  // namespace jloupe::agent
