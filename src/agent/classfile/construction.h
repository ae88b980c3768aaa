#pragma once

#include <cstdint>
#include <vector>

#include "agent/classfile/bytecode.h"

namespace jloupe::agent::classfile {

// The verifier lets no handler span two of these, and none cover the call itself.
enum class Phase : std::uint8_t {
  Initialized,
  BeforeSuper,
  SuperCall,  // super(...) or this(...)
};

// For each instruction of a constructor. It follows `this` through the stack and the locals, since
// a constructor may create other objects first, and may have several such calls. Throws
// CannotRewrite.
std::vector<Phase> phasesOfConstructor(const Bytecode& code, const ConstantPool& pool);

[[noreturn]] void refuseUnusualConstructor();

}  // namespace jloupe::agent::classfile
