#pragma once

#include <span>
#include <string_view>

#include "agent/store/record_table.h"

namespace jloupe::agent {

struct Label {
  std::string_view key;
  std::string_view value;
  // The label `virtual` has the virtual thread's name as its value, and its id here. In the file,
  // that thread takes the place of its carrier.
  std::int64_t number = 0;
};

// The first LabelRecord of the set. Equal sets share their records. None for an empty set, and
// when the table is full. Signal-safe.
RecordId internLabels(RecordTable& records, std::span<const Label> labels);

}  // namespace jloupe::agent
