#include "agent/hotspot/methods.h"
#include "agent/unwind/steps.h"
#include "agent/unwind/way_out.h"

// A method is entered with its Method* and the sender's sp in registers. Once its frame is built,
// the frame pointer points to it, and a register to the current bytecode.

namespace jloupe::agent {
namespace {

using arch::Flow;

constexpr std::uint8_t kMonitorEnter = 0xc2;

struct InterpreterPlace {
  Codelet codelet;
  bool before_enter;  // The method's frame is not built yet.
  bool just_entered;  // The frame pointer is set, but the sender's sp is still in its register.
  bool after_leave;   // The frame has been removed.
  bool in_barrier;    // The frame pointer is at a record that a collector's barrier has pushed.
  bool enters_monitor;
};

InterpreterPlace studyPlace(Walk& walk, Address pc) {
  const Codelet codelet = codeletAt(walk.vm.interpreter, walk.code.interpreter(), pc);
  bool before_enter = codelet.is_method_entry;
  bool just_entered = false;
  bool after_leave = false;
  bool in_barrier = false;
  for (Address at = codelet.code.begin; at != 0 && at < pc;) {
    const auto [length, flow, target] = arch::instructionAt(at);
    if (length == 0) break;
    at += length;
    // Where the frame's slots are filled in any order, that takes up to the next branch.
    just_entered = just_entered && arch::kHasLink && flow == Flow::Next;
    // On x86-64, only its place tells the method's record from a barrier's.
    if (flow == Flow::Enter && before_enter && target == walk.vm.interpreter.frame.room_at_enter) {
      just_entered = true;
      before_enter = false;
    } else if (flow == Flow::Enter || (flow == Flow::Leave && in_barrier)) {
      in_barrier = flow == Flow::Enter || at > pc;
    } else if (flow == Flow::Leave) {
      after_leave = true;
    }
    if (flow == Flow::IndirectJump || flow == Flow::Return ||
        (flow == Flow::Jump && !codelet.code.contains(target))) {
      after_leave = false;
    }
  }
  constexpr std::string_view kMonitorCodelet = "monitorenter";
  return {.codelet = codelet,
          .before_enter = before_enter,
          .just_entered = just_entered,
          .after_leave = after_leave,
          .in_barrier = in_barrier,
          .enters_monitor =
              peekEquals(codelet.description, kMonitorCodelet.data(), kMonitorCodelet.size())};
}

InterpreterPlace placeOf(Walk& walk, Address pc) {
  return walk.records.cached({RecordKey::Space::InterpreterPc, pc},
                             [&] { return studyPlace(walk, pc); });
}

// Until the frame exists, the frame pointer is the caller's and must not be read as this method's.
Step stepWithoutFrame(Walk& walk, const InterpreterPlace& place) {
  const Codelet& codelet = place.codelet;
  Cursor& cursor = walk.cursor;
  const Address method = cursor.method();
  if (codelet.is_method_entry &&
      codelet.code.contains(walk.vm.method.interpreter_entry.of(method))) {
    const RecordId record = recordMethod(walk.vm, walk.records, method);
    if (record != RecordId::None) walk.add(Frame::interpreted(record, kNoBytecodeIndex));
  }

  const WayOut way = findWayOut(walk, codelet.code, AtEnter::Stop);
  if (way == WayOut::NotFound) return Step::stop(Mark::HalfBuiltFrame);
  const arch::Registers& ahead = walk.lookahead.registers();
  if (way == WayOut::BuildsFrame) {
    cursor.moveTo(Arrival::FromJavaCall,
                  walk.lookahead.load(ahead.fp() + arch::kReturnAddressInRecord),
                  walk.senderSp(ahead), walk.lookahead.load(ahead.fp() + arch::kCallerFpInRecord));
  } else {
    // An entry that hands over to another passes the sender's sp on.
    const Address sp =
        place.before_enter && way != WayOut::Returns ? walk.senderSp(ahead) : ahead.sp();
    cursor.moveTo(Arrival::FromJavaCall, ahead.pc, sp, ahead.fp());
  }
  return Step::next();
}

// The interpreter moves on to the next bytecode before it takes a monitor, so that an exception
// would find the monitor held. The time is still that of `monitorenter`.
bool isAheadOfMonitorEnter(Walk& walk, Address bytecode) {
  return walk.cursor.arrival != Arrival::FromJavaCall &&
         peek<std::uint8_t>(bytecode - 1) == kMonitorEnter &&
         peek<std::uint8_t>(bytecode) != kMonitorEnter &&
         placeOf(walk, walk.cursor.pc).enters_monitor;
}

Step stepOverFrame(Walk& walk, bool is_being_built, bool just_entered) {
  const Cursor& cursor = walk.cursor;
  const arch::InterpreterFrame& frame = walk.vm.interpreter.frame;
  const Address fp = cursor.fp();
  if (fp < cursor.sp() || !walk.stack.contains(fp)) return Step::stop(Mark::UnreadableStack);
  const auto is_pushed = [&](Address slot) { return !is_being_built || fp - slot >= cursor.sp(); };

  const Address method =
      is_pushed(frame.method_slot) ? peek(fp - frame.method_slot) : cursor.method();
  const RecordId id = recordMethod(walk.vm, walk.records, method);
  if (id == RecordId::None) return Step::stop(Mark::InvalidMethod);

  // The frame's copy of the bytecode register is only brought up to date for calls.
  const auto& record = walk.records.at<MethodRecord>(id);
  const Address bytecodes = record.const_method + walk.vm.method.const_method_size;
  std::int32_t index = kNoBytecodeIndex;
  if (cursor.bytecode() - bytecodes < record.code_size) {
    index = static_cast<std::int32_t>(cursor.bytecode() - bytecodes);
  } else if (is_pushed(frame.bytecode_slot) && (record.modifiers & kNativeModifier) == 0) {
    const Address saved = peek(fp - frame.bytecode_slot) - bytecodes;
    if (saved >= record.code_size) return Step::stop(Mark::InvalidMethod);
    index = static_cast<std::int32_t>(saved);
  }
  if (index > 0 && isAheadOfMonitorEnter(walk, bytecodes + index)) --index;
  walk.add(Frame::interpreted(id, index));

  const Address caller_pc = arch::withoutSignature(peek(fp + arch::kReturnAddressInRecord));
  Address caller_sp = just_entered ? walk.senderSp(cursor) : peek(fp - frame.sender_sp_slot);
  if (caller_sp <= fp) {
    // On some CPUs a frame lies in the room that an interpreted caller keeps for its operands.
    if (!walk.code.interpreter().contains(caller_pc)) return Step::stop(Mark::UnreadableStack);
    caller_sp = fp + arch::kFrameRecordSize;
  }
  walk.cursor.moveTo(Arrival::FromJavaCall, caller_pc, caller_sp,
                     peek(fp + arch::kCallerFpInRecord));
  return Step::next();
}

}  // namespace

Step stepInterpreted(Walk& walk) {
  const Arrival arrival = walk.cursor.arrival;
  if (arrival == Arrival::FromJavaCall || arrival == Arrival::FromAnchor) {
    return stepOverFrame(walk, false, false);
  }
  const InterpreterPlace place = placeOf(walk, walk.cursor.pc);
  if (place.before_enter || place.after_leave) return stepWithoutFrame(walk, place);
  if (place.in_barrier) walk.cursor.set(arch::kFp, walk.callerFpIn(walk.cursor.fp()));
  return stepOverFrame(walk, place.codelet.is_method_entry, place.just_entered);
}

bool addInterpretedCaller(Walk& walk, Address fp) {
  const arch::InterpreterFrame& frame = walk.vm.interpreter.frame;
  const RecordId id = recordMethod(walk.vm, walk.records, walk.stackWord(fp - frame.method_slot));
  if (id == RecordId::None) return false;
  const auto& record = walk.records.at<MethodRecord>(id);
  const Address bytecode = walk.stackWord(fp - frame.bytecode_slot);
  const Address index = bytecode - record.const_method - walk.vm.method.const_method_size;
  if (index >= record.code_size || peek<std::uint8_t>(bytecode) == kMonitorEnter) return false;
  walk.add(Frame::interpreted(id, static_cast<std::int32_t>(index)));
  return true;
}

// The frames are linked, but their other slots hold what was on the stack before.
Step stepUnpackedFrames(Walk& walk, Address array) {
  const UnpackLayout& layout = walk.vm.unpack;
  const std::int32_t count = layout.count.of(array);
  for (std::int32_t index = 0; index < count; ++index) {
    const Address element = array + layout.first_element + index * layout.element_size;
    const RecordId id = recordMethod(walk.vm, walk.records, layout.method.of(element));
    const Address fp = walk.cursor.fp();
    if (id == RecordId::None || !walk.code.interpreter().contains(walk.cursor.pc)) {
      return Step::stop(Mark::Deoptimizing);
    }
    walk.add(Frame::interpreted(id, layout.bytecode_index.of(element)));
    walk.cursor.moveTo(Arrival::FromJavaCall, walk.returnAddressIn(fp),
                       walk.stackWord(fp - walk.vm.interpreter.frame.sender_sp_slot),
                       walk.callerFpIn(fp));
  }
  return Step::next();
}

}  // namespace jloupe::agent
