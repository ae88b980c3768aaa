#pragma once

#include <cstdint>

#include "agent/hotspot/layout.h"

// The bytecodes of a loaded method, some of which the JVM has rewritten. Signal-safe.

namespace jloupe::agent {

// What a bytecode may make a compiler do.
enum class BytecodeKind : std::uint8_t {
  Plain,
  IntegerDivision,
  FloatDivision,
  Call,
  Ordering,  // A store, a monitor or an allocation, any of which may need an atomic instruction.
  Unknown,   // A breakpoint hides it, and all that follow.
};

// Reads a method's bytecodes in order.
class BytecodeReader {
 public:
  BytecodeReader(const VmLayout& vm, Address method);

  // Moves to the next bytecode, at first to the method's first. False if there is none.
  bool next();

  [[nodiscard]] std::int32_t index() const { return index_; }
  [[nodiscard]] BytecodeKind kind() const;

  // The `Method*` that a call names. 0 unless the interpreter has made such a call, and also for
  // one through a vtable or a method handle.
  [[nodiscard]] Address callee() const;
  // Whether a call can reach no other method than callee().
  [[nodiscard]] bool hasOneTarget() const;
  // Of the constant that names a call's method. 0 for a call through a method handle.
  [[nodiscard]] std::uint16_t poolIndex() const;

  [[nodiscard]] bool jumpsBack() const;
  // Whether it closes a loop that holds the bytecode of that index.
  [[nodiscard]] bool jumpsBackOver(std::int32_t bytecode_index) const;

 private:
  [[nodiscard]] Address entryOfCall() const;
  [[nodiscard]] std::int64_t length() const;
  [[nodiscard]] std::int64_t switchOperand(int number) const;

  const VmLayout& vm_;
  Address const_method_;
  Address code_;
  std::int32_t size_;
  std::int32_t index_ = -1;
  std::uint8_t opcode_ = 0;
};

}  // namespace jloupe::agent
