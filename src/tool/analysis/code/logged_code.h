#pragma once

#include "tool/analysis/code/code_index.h"

namespace jloupe::tool {

// The entry's code, with the log's comments moved to the instructions that they are about, and the
// stubs that it calls named.
Code settledCode(const CodeLogEntry& entry, const CodeIndex& index, const Stacks& stacks);

}  // namespace jloupe::tool
