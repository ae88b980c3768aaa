#include "agent/hotspot/methods.h"
#include "agent/unwind/x86_64/steps.h"
#include "agent/unwind/x86_64/way_out.h"

// A method is entered with its Method* in rbx and the caller's sp in r13. Once its frame is built,
// rbp points to it and r13 to the current bytecode.

namespace jloupe::agent {
namespace {

// Below rbp.
constexpr Address kCallerSpSlot = 1 * kWord;
constexpr Address kMethodSlot = 3 * kWord;

Address bytecodeSlot(const VmLayout& vm) {
  return (vm.interpreter.frame_has_mirror ? 8 : 7) * kWord;
}

struct InterpreterPlace {
  Codelet codelet;
  bool before_enter;  // The method's frame is not built yet.
  bool after_leave;   // It has been removed.
};

InterpreterPlace studyPlace(Walk& walk, Address pc) {
  const Codelet codelet = codeletAt(walk.vm.interpreter, walk.code.interpreter(), pc);
  bool before_enter = codelet.is_method_entry;
  bool after_leave = false;
  for (Address at = codelet.code.begin; at != 0 && at < pc;) {
    const Instruction instruction = instructionAt(at);
    if (instruction.length == 0) break;
    const Flow flow = flowOf(instruction);
    if (flow == Flow::Enter) before_enter = false;
    if (flow == Flow::Leave) after_leave = true;
    at += instruction.length;
    if (flow == Flow::IndirectJump || flow == Flow::Return ||
        (flow == Flow::Jump && !codelet.code.contains(at + instruction.immediate))) {
      after_leave = false;
    }
  }
  return {codelet, before_enter, after_leave};
}

InterpreterPlace placeOf(Walk& walk, Address pc) {
  return walk.records.cached({RecordKey::Space::InterpreterPc, pc},
                             [&] { return studyPlace(walk, pc); });
}

// Until the frame exists, rbp is the caller's and must not be read as this method's.
Step stepWithoutFrame(Walk& walk, const InterpreterPlace& place) {
  const Codelet& codelet = place.codelet;
  Cursor& cursor = walk.cursor;
  const Address method = cursor[Register::Rbx];
  if (codelet.is_method_entry &&
      codelet.code.contains(walk.vm.method.interpreter_entry.of(method))) {
    const RecordId record = recordMethod(walk.vm, walk.records, method);
    if (record != RecordId::None) walk.add(Frame::interpreted(record, kNoBytecodeIndex));
  }

  const WayOut way = findWayOut(walk, codelet.code, AtEnter::Stop);
  if (way == WayOut::NotFound) return Step::stop(Mark::HalfBuiltFrame);
  const Cursor& ahead = walk.lookahead.cursor();
  if (way == WayOut::BuildsFrame) {
    cursor.moveTo(Arrival::FromJavaCall, walk.lookahead.load(ahead.sp() + kWord),
                  ahead[Register::R13], walk.lookahead.load(ahead.sp()));
  } else {
    // An entry that hands over to another keeps the caller's sp in r13 too.
    const Address sp = place.before_enter ? ahead[Register::R13] : ahead.sp();
    cursor.moveTo(Arrival::FromJavaCall, ahead.pc, sp, ahead.fp());
  }
  return Step::next();
}

Step stepOverFrame(Walk& walk, bool is_being_built) {
  const Cursor& cursor = walk.cursor;
  const Address fp = cursor.fp();
  if (fp < cursor.sp() || !walk.stack.contains(fp)) return Step::stop(Mark::UnreadableStack);
  const auto is_pushed = [&](Address slot) { return !is_being_built || fp - slot >= cursor.sp(); };

  const Address method = is_pushed(kMethodSlot) ? peek(fp - kMethodSlot) : cursor[Register::Rbx];
  const RecordId id = recordMethod(walk.vm, walk.records, method);
  if (id == RecordId::None) return Step::stop(Mark::InvalidMethod);

  // The frame's copy of r13 is only brought up to date for calls.
  const auto& record = walk.records.at<MethodRecord>(id);
  const Address bytecodes = record.const_method + walk.vm.method.const_method_size;
  std::int32_t index = kNoBytecodeIndex;
  if (cursor[Register::R13] - bytecodes < record.code_size) {
    index = static_cast<std::int32_t>(cursor[Register::R13] - bytecodes);
  } else if (is_pushed(bytecodeSlot(walk.vm)) && (record.modifiers & kNativeModifier) == 0) {
    const Address saved = peek(fp - bytecodeSlot(walk.vm)) - bytecodes;
    if (saved >= record.code_size) return Step::stop(Mark::InvalidMethod);
    index = static_cast<std::int32_t>(saved);
  }
  walk.add(Frame::interpreted(id, index));

  const Address caller_sp =
      is_pushed(kCallerSpSlot) ? peek(fp - kCallerSpSlot) : cursor[Register::R13];
  if (caller_sp <= fp) return Step::stop(Mark::UnreadableStack);
  walk.cursor.moveTo(Arrival::FromJavaCall, peek(fp + kWord), caller_sp, peek(fp));
  return Step::next();
}

}  // namespace

Step stepInterpreted(Walk& walk) {
  const Arrival arrival = walk.cursor.arrival;
  if (arrival == Arrival::FromJavaCall || arrival == Arrival::FromAnchor) {
    return stepOverFrame(walk, false);
  }
  const InterpreterPlace place = placeOf(walk, walk.cursor.pc);
  if (place.before_enter || place.after_leave) return stepWithoutFrame(walk, place);
  return stepOverFrame(walk, place.codelet.is_method_entry);
}

bool addInterpretedCaller(Walk& walk, Address fp) {
  constexpr std::uint8_t kMonitorEnter = 0xc2;
  const RecordId id = recordMethod(walk.vm, walk.records, walk.stackWord(fp - kMethodSlot));
  if (id == RecordId::None) return false;
  const auto& record = walk.records.at<MethodRecord>(id);
  const Address bytecode = walk.stackWord(fp - bytecodeSlot(walk.vm));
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
    walk.cursor.moveTo(Arrival::FromJavaCall, walk.stackWord(fp + kWord),
                       walk.stackWord(fp - kCallerSpSlot), walk.stackWord(fp));
  }
  return Step::next();
}

}  // namespace jloupe::agent
