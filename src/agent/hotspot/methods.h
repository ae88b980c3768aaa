#pragma once

#include "agent/hotspot/layout.h"
#include "agent/store/record_table.h"

namespace jloupe::agent {

// The MethodRecord of a `Method*` on the calling thread's own stack, where it cannot be unloaded.
// None if the address holds no method, or the table is full. Signal-safe.
RecordId recordMethod(const VmLayout& vm, RecordTable& records, Address method);

// Whether it is that one of the native methods that mount and unmount a virtual thread.
inline bool isOfContinuation(const MethodRecord& method, std::string_view name) {
  return (method.modifiers & kNativeModifier) != 0 && method.name() == name &&
         method.className() == "jdk/internal/vm/Continuation";
}

}  // namespace jloupe::agent
