#pragma once

#include <cstdint>

#include "agent/arch/frames.h"

namespace jloupe::agent {

// How the walk came to a pc, which says what it may assume about the frame there.
enum class Arrival : std::uint8_t {
  Sampled,       // Any instruction. The frame may be half built.
  FromLeafCall,  // A return address from a stub or native code, which may be called from anywhere.
  FromJavaCall,  // A return address from a Java method. The frame is whole.
  FromAnchor,    // Where the JVM says that the thread left Java code. The frame is whole.
};

// The frame that the walk is at: its registers, and how the walk came there.
struct Cursor : arch::Registers {
  // Java methods preserve no register but the frame pointer.
  void moveTo(Arrival how, Address new_pc, Address new_sp, Address new_fp) {
    arrival = how;
    pc = arch::withoutSignature(new_pc);
    forgetAll();
    set(arch::kSp, new_sp);
    set(arch::kFp, new_fp);
  }

  Arrival arrival = Arrival::Sampled;
};

}  // namespace jloupe::agent
