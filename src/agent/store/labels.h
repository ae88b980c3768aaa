#pragma once

#include <span>
#include <string_view>

#include "agent/store/record_table.h"

namespace jloupe::agent {

// The label of a sample that a virtual thread caused. Its value is the thread's name, and its
// number the thread's id. In the file, that thread takes the place of its carrier.
inline constexpr std::string_view kVirtualThreadLabel = "virtual thread";

struct Label {
  std::string_view key;
  std::string_view value;
  std::int64_t number = 0;  // Tells apart values with one text, such as two virtual threads.
};

// The first LabelRecord of the set. Equal sets share their records. None for an empty set, and
// when the table is full. Signal-safe.
RecordId internLabels(RecordTable& records, std::span<const Label> labels);

}  // namespace jloupe::agent
