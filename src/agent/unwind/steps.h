#pragma once

#include "agent/unwind/walk.h"

// One step per kind of frame. Each adds the frame at the cursor and moves the cursor to its caller.

namespace jloupe::agent {

Step stepNative(Walk& walk);
Step stepCompiled(Walk& walk, Address blob);
Step stepInterpreted(Walk& walk);
Step stepStub(Walk& walk, Address blob, BlobKind kind);

// The frame through which the JVM calls Java code.
Step stepEntry(Walk& walk);

// Some stubs serve the JVM's own C++ code. False, with nothing done, if the cursor is not in one.
bool stepStubCalledByVm(Walk& walk);

// The interpreted frames that a deoptimization has pushed and not yet filled.
Step stepUnpackedFrames(Walk& walk, Address array);

// The frames of a virtual thread that are still in the heap. It is the walk's last step.
Step stepFrozenFrames(Walk& walk);

// The CompiledLocation at the cursor, or None.
RecordId locateCompiledFrame(Walk& walk, Address blob);
// Adds the interpreted frame at `fp`, which has made a call. False if it is no such frame.
bool addInterpretedCaller(Walk& walk, Address fp);

// Leaves a frame of a known size, which ends in its frame record.
inline void leaveFrame(Walk& walk, Address caller_sp) {
  const Address record = caller_sp - arch::kFrameRecordSize;
  walk.cursor.moveTo(Arrival::FromJavaCall, walk.returnAddressIn(record), caller_sp,
                     walk.callerFpIn(record));
}

}  // namespace jloupe::agent
