// A stack chunk holds frames as the stack did. But where an interpreted frame points into the
// stack, it has a distance in words instead.

#include <algorithm>

#include "agent/hotspot/continuations.h"
#include "agent/hotspot/methods.h"
#include "agent/unwind/steps.h"

namespace jloupe::agent {
namespace {

// The thread's frames are in both places while the JVM freezes them.
bool mayBeFreezing(const Walk& walk) {
  const auto yields = [&](Frame frame) {
    if (frame.kind() != Frame::Kind::Compiled) return false;
    const Scope scope = walk.records.at<CompiledLocation>(frame.record()).scopes().back();
    return isOfContinuation(walk.records.at<MethodRecord>(scope.method), "doYield");
  };
  return walk.vm.thread.stateOf(walk.thread) == VmThreadState::InVm ||
         std::ranges::any_of(walk.frames(), yields);
}

// Returns its size, or 0 if the place is no call in a compiled Java method.
Address addFrozenCompiledFrame(Walk& walk, Address pc, Address sp) {
  const Address blob = walk.code.blobAt(pc);
  if (blob == 0 || walk.code.kindOf(blob) != BlobKind::CompiledMethod) return 0;
  walk.cursor.moveTo(Arrival::FromJavaCall, pc, sp, 0);
  const RecordId id = locateCompiledFrame(walk, blob);
  if (id == RecordId::None) return 0;
  const auto& location = walk.records.at<CompiledLocation>(id);
  const auto& method = walk.records.at<MethodRecord>(location.scopes().back().method);
  if (!location.frame_is_whole || (method.modifiers & kNativeModifier) != 0) return 0;
  walk.add(Frame::compiled(id), location.scope_count);
  return walk.vm.blob.frame_words.of(blob) * kWord;
}

bool addFramesOfChunk(Walk& walk, AddressRange frames) {
  using arch::kFrameRecordSize;
  constexpr Address kMostArguments = 512 * kWord;
  const arch::InterpreterFrame& layout = walk.vm.interpreter.frame;
  walk.stack = {frames.begin - kFrameRecordSize, frames.end + kMostArguments};
  Address sp = frames.begin;
  Address own_sp = sp;  // As the frame had it, before an interpreted callee took more room.
  while (sp < frames.end && !walk.isFull()) {
    const Address record = sp - kFrameRecordSize;
    const Address pc = walk.returnAddressIn(record);
    const Address before = sp;
    if (walk.code.interpreter().contains(pc)) {
      const Address fp = record + walk.callerFpIn(record) * kWord;
      if (fp < sp || !addInterpretedCaller(walk, fp)) return false;
      if (fp + (walk.stackWord(fp - layout.locals_slot) + 1) * kWord >= frames.end) return true;
      own_sp = fp + walk.stackWord(fp - layout.sender_sp_slot) * kWord;
      sp = fp + kFrameRecordSize;
    } else {
      const Address size = addFrozenCompiledFrame(walk, pc, own_sp);
      if (size == 0) return false;
      sp = own_sp += size;
      if (sp >= frames.end - kFrameRecordSize) return true;
    }
    if (sp <= before) return false;
  }
  return true;
}

bool isFirstFrameOfContinuation(const Walk& walk, Frame frame) {
  RecordId id = frame.record();
  if (frame.kind() == Frame::Kind::Compiled) {
    id = walk.records.at<CompiledLocation>(id).scopes().back().method;
  }
  const auto& method = walk.records.at<MethodRecord>(id);
  return method.name() == "enter" && method.className() == "jdk/internal/vm/Continuation";
}

}  // namespace

Step stepFrozenFrames(Walk& walk) {
  constexpr int kMostChunks = 4096;
  const Continuations* heap = Continuations::published();
  const std::optional<std::uint32_t> version = heap == nullptr ? std::nullopt : heap->heapVersion();
  if (!version || walk.thread == 0 || mayBeFreezing(walk)) return Step::stop(Mark::FrozenFrames);

  const std::size_t thawed = walk.frames().size();
  bool is_whole = true;
  Address chunk = heap->firstChunk(walk.thread);
  for (int count = 0; chunk != 0 && is_whole && !walk.isFull(); chunk = heap->nextChunk(chunk)) {
    is_whole = ++count < kMostChunks && addFramesOfChunk(walk, heap->framesOf(chunk));
  }
  if (is_whole && heap->heapVersion() == version) {
    if (walk.frames().size() > thawed && isFirstFrameOfContinuation(walk, walk.frames().back())) {
      return Step::threadRoot();
    }
    if (walk.isFull()) return Step::stop(Mark::Truncated);
  }
  walk.keepFrames(thawed);
  return Step::stop(Mark::FrozenFrames);
}

}  // namespace jloupe::agent
