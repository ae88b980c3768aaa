#pragma once

#include <string>

#include "agent/classfile/bytecode.h"

namespace jloupe::agent::classfile {

// A method's instructions and handlers, with no probe, offset or pool index in them. Two methods
// with equal outlines do the same. Throws MalformedClass or CannotRewrite.
std::string outlineOf(const Bytecode& code, const ConstantPool& pool,
                      const BootstrapMethods& bootstraps);

}  // namespace jloupe::agent::classfile
