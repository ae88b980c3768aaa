#pragma once

#include <string_view>

#include "agent/classfile/class_file.h"

// What must not have probes. Each function gives the reason, or null.

namespace jloupe::agent::classfile {

// `name` is as in "java/lang/String".
const char* whyUntouchable(std::string_view name);
const char* whyUntouchable(const ClassFile& file, const Method& method);

}  // namespace jloupe::agent::classfile
