#include "agent/unwind/x86_64/compiled_frame.h"

#include "agent/unwind/x86_64/way_out.h"

namespace jloupe::agent {
namespace {

using Shape = CompiledFrame::Shape;

CompiledFrame withReturnAddressOnTop(Lookahead& ahead) {
  const Cursor& cursor = ahead.cursor();
  return {Shape::Changing, ahead.load(cursor.sp()), cursor.sp() + kWord, cursor.fp()};
}

CompiledFrame endingAt(const Lookahead& ahead, Address caller_sp, Shape shape) {
  return {shape, ahead.load(caller_sp - kWord), caller_sp, ahead.load(caller_sp - 2 * kWord)};
}

// C1 builds the frame a second time for a running loop, and does not say where that ends.
Address endOfOsrPrologue(Address entry) {
  constexpr int kMaxInstructions = 16;
  Address pc = entry;
  for (int count = 0; count < kMaxInstructions; ++count) {
    const Instruction instruction = instructionAt(pc);
    pc += instruction.length;
    const bool is_arithmetic = instruction.is(0x81) || instruction.is(0x83);
    if (is_arithmetic && instruction.other == Register::Rsp && !instruction.has_memory_operand) {
      return pc;
    }
  }
  return entry;
}

// A prologue's branches lead to slow paths or skip them, so it is read straight through.
CompiledFrame finishPrologue(Lookahead& ahead, Address end, Address frame_size) {
  while (ahead.cursor().pc < end) {
    if (ahead.step().flow == Flow::Lost) return {};
  }
  return endingAt(ahead, ahead.cursor().sp() + frame_size, Shape::Changing);
}

// Reads on until the method returns or the stack pointer has been still for a while. Whatever is
// pushed is popped soon after, so the highest stack pointer on the way is the frame's own.
CompiledFrame measureBody(Walk& walk, AddressRange body, Address frame_size) {
  constexpr int kStillInstructions = 24;
  constexpr int kMaxInstructions = 256;
  Lookahead& ahead = walk.lookahead;
  Cursor& cursor = ahead.cursor();
  const Address start_sp = cursor.sp();
  Address highest_sp = start_sp;

  for (int count = 0, still = 0; count < kMaxInstructions && still < kStillInstructions; ++count) {
    const Address sp = cursor.sp();
    const auto [flow, target] = ahead.step();
    if (flow == Flow::Return || (flow == Flow::Jump && !body.contains(target))) {
      CompiledFrame frame = withReturnAddressOnTop(ahead);
      if (frame.caller_sp == start_sp + frame_size) frame.shape = Shape::Whole;
      return frame;
    }
    // A call into generated code may never return, and unrelated code then follows it.
    if (flow == Flow::Lost || flow == Flow::IndirectJump ||
        (flow == Flow::Call && walk.code.contains(target))) {
      break;
    }
    if (flow == Flow::Jump) cursor.pc = target;
    if (!body.contains(cursor.pc)) break;
    still = cursor.sp() == sp && flow != Flow::Call ? still + 1 : 0;
    if (cursor.sp() > highest_sp) highest_sp = cursor.sp();
  }
  // Some string intrinsics keep one word pushed throughout a long loop. A frame is always aligned.
  highest_sp += highest_sp % (2 * kWord);
  return endingAt(ahead, highest_sp + frame_size,
                  highest_sp == start_sp ? Shape::Whole : Shape::Changing);
}

// A method handle's linker has no frame, but a collector's barrier may save registers in it.
CompiledFrame measureLinker(Walk& walk, AddressRange code) {
  if (findWayOut(walk, code, AtEnter::GoOn) == WayOut::NotFound) return {};
  const Cursor& caller = walk.lookahead.cursor();
  return {Shape::Changing, caller.pc, caller.sp(), caller.fp()};
}

}  // namespace

CompiledFrame measureCompiledFrame(Walk& walk, Address blob) {
  const CompiledMethodLayout& layout = walk.vm.compiled;
  const Address pc = walk.cursor.pc;
  const Address code = walk.vm.blob.code.of(blob);
  const Address frame_size = walk.vm.blob.frame_words.of(blob) * kWord;
  Lookahead& ahead = walk.lookahead;
  ahead.start(walk.cursor, walk.stack);

  // The first instruction is not read: it is overwritten when the method is made not entrant.
  if (pc <= layout.verified_entry.of(blob)) return withReturnAddressOnTop(ahead);
  if (frame_size == 0) return measureLinker(walk, {code, blob + walk.vm.blob.size.of(blob)});
  if (layout.entry_bytecode_index.of(blob) != kNoBytecodeIndex) {
    const Address entry = layout.osr_entry.of(blob);
    if (pc == entry) return withReturnAddressOnTop(ahead);
    const Address end = endOfOsrPrologue(entry);
    if (pc > entry && pc < end) return finishPrologue(ahead, end, frame_size);
  }
  const Address frame_complete = code + walk.vm.blob.frame_complete_offset.of(blob);
  if (pc < frame_complete) return finishPrologue(ahead, frame_complete, frame_size);

  const Address call_stubs = layout.call_stubs.of(blob);
  if (pc < call_stubs) return measureBody(walk, {code, call_stubs}, frame_size);

  // The method calls the interpreter through stubs of its own.
  const Address handler = layout.exception_handler.of(blob);
  if (pc < handler) return endingAt(ahead, walk.cursor.sp() + kWord + frame_size, Shape::Changing);
  if (pc < layout.deopt_handler.of(blob)) {
    return endingAt(ahead, walk.cursor.sp() + frame_size, Shape::Whole);
  }
  return {};
}

}  // namespace jloupe::agent
