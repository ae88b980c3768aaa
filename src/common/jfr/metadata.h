#pragma once

#include <chrono>
#include <span>
#include <string>

#include "common/jfr/types.h"

namespace jloupe::jfr {

// The event that declares basicTypes() and `types`. Readers show times at `utc_offset`.
std::string metadataEvent(std::span<const TypeDeclaration> types, std::chrono::seconds utc_offset);

}  // namespace jloupe::jfr
