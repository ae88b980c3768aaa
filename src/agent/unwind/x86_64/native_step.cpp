#include <cstddef>

#include "agent/native/unwind_rule.h"
#include "agent/unwind/x86_64/steps.h"

namespace jloupe::agent {
namespace {

constexpr std::array<Register, 16> kByDwarfNumber{
    Register::Rax, Register::Rdx, Register::Rcx, Register::Rbx, Register::Rsi, Register::Rdi,
    Register::Rbp, Register::Rsp, Register::R8,  Register::R9,  Register::R10, Register::R11,
    Register::R12, Register::R13, Register::R14, Register::R15};

UnwindRule ruleAt(RecordTable& records, const Library& library, Address pc) {
  const RecordKey key(RecordKey::Space::NativePc,
                      std::uint64_t{static_cast<std::uint16_t>(library.id)} << 32 |
                          static_cast<std::uint32_t>(pc - library.bias));
  return records.cached(key, [&] { return findUnwindRule(library, pc); });
}

bool isAnyReturnAddress(Walk& walk, Address pc) {
  return (walk.code.contains(pc) || walk.libraries.find(pc) != nullptr) && followsCall(pc);
}

Step applyRule(Walk& walk, const UnwindRule& rule) {
  Cursor& cursor = walk.cursor;
  const bool is_realigned = rule.kind == UnwindRule::Kind::Realigned;
  Address caller_sp = cursor[kByDwarfNumber[rule.cfa_register]] + rule.cfa_offset;
  if (is_realigned) caller_sp = walk.stackWord(caller_sp);
  if (caller_sp <= cursor.sp() || !walk.stack.contains(caller_sp)) {
    return Step::stop(Mark::UnreadableStack);
  }

  const Address saved_base = is_realigned ? cursor.fp() : caller_sp;
  for (std::size_t index = 0; index < rule.saved.size(); ++index) {
    const std::int16_t place = rule.saved[index];
    if (place == UnwindRule::kSameValue) continue;
    // An epilogue's rule may still name a slot that it has popped. The kernel leaves those intact.
    cursor.set(kByDwarfNumber[UnwindRule::kSavedRegisters[index]],
               place == UnwindRule::kLostValue ? 0 : walk.stackWord(saved_base + place));
  }
  cursor.forgetScratchRegisters();
  cursor.set(Register::Rsp, caller_sp);
  cursor.pc = walk.stackWord(caller_sp - kWord);
  cursor.arrival = Arrival::FromLeafCall;
  return cursor.pc == 0 ? Step::stop(Mark::UnreadableStack) : Step::next();
}

// A walk from a system call has no rbp until it passes a function that saved it. The prologue says
// how far above the stack pointer it is, unless the function has moved that since.
void recoverFramePointer(Walk& walk, Address function) {
  constexpr int kMaxInstructions = 48;
  Cursor start;
  start.moveTo(Arrival::Sampled, function, walk.cursor.sp(), 0);
  Lookahead& ahead = walk.lookahead;
  ahead.start(start, walk.stack);
  Address frame = 0;
  for (int count = 0; count < kMaxInstructions; ++count) {
    const Flow flow = ahead.step().flow;
    if (flow == Flow::Enter) frame = ahead.cursor().sp();
    if (flow != Flow::Enter && flow != Flow::Next) break;
  }
  const Address fp = walk.cursor.sp() + (frame - ahead.cursor().sp());
  if (frame != 0 && isAnyReturnAddress(walk, walk.stackWord(fp + kWord))) {
    walk.cursor.set(Register::Rbp, fp);
  }
}

// A handler returns with the stack pointer at the context that the kernel saved.
Step leaveSignalFrame(Walk& walk) {
  const Address registers = walk.cursor.sp() + offsetof(ucontext_t, uc_mcontext.gregs);
  for (std::size_t index = 0; index < Cursor::kContextSlots.size(); ++index) {
    walk.cursor.set(static_cast<Register>(index),
                    peek(registers + Cursor::kContextSlots[index] * kWord));
  }
  walk.cursor.pc = peek(registers + REG_RIP * kWord);
  walk.cursor.arrival = Arrival::Sampled;
  return Step::next();
}

// Hand-written assembly often has no unwind rules. Most of it is a leaf that has pushed nothing, or
// keeps a frame pointer.
Step guessCaller(Walk& walk) {
  Cursor& cursor = walk.cursor;
  if (const Address top = walk.stackWord(cursor.sp());
      cursor.arrival == Arrival::Sampled && isAnyReturnAddress(walk, top)) {
    cursor.moveTo(Arrival::FromLeafCall, top, cursor.sp() + kWord, cursor.fp());
    return Step::next();
  }
  // Code that leaves rbp alone would make this skip frames. Java frames must never be skipped, so
  // it is tried only where an anchor says where they begin.
  const Address fp = cursor.fp();
  if ((walk.hasAnchor() || walk.thread == 0) && fp >= cursor.sp() &&
      isAnyReturnAddress(walk, walk.stackWord(fp + kWord)) &&
      !walk.code.contains(walk.stackWord(fp + kWord))) {
    cursor.moveTo(Arrival::FromLeafCall, walk.stackWord(fp + kWord), fp + 2 * kWord,
                  walk.stackWord(fp));
    return Step::next();
  }
  return Step::stop(Mark::NoUnwindInfo);
}

}  // namespace

Step stepNative(Walk& walk) {
  const Cursor& cursor = walk.cursor;
  // A call may be its function's last instruction.
  const Address pc = cursor.arrival == Arrival::Sampled ? cursor.pc : cursor.pc - 1;
  const Library* library = walk.libraries.find(pc);
  if (library == nullptr) return Step::stop(Mark::UnknownCode);
  // A stale word in a Java frame must not pass for its caller.
  if (cursor.arrival == Arrival::FromJavaCall) return Step::stop(Mark::UnknownCode);

  const UnwindRule rule = ruleAt(walk.records, *library, pc);
  walk.add(Frame::native(static_cast<std::uint16_t>(library->id), rule.function_offset));
  if (cursor.fp() == 0 && rule.kind == UnwindRule::Kind::Offset &&
      kByDwarfNumber[rule.cfa_register] == Register::Rbp) [[unlikely]] {
    recoverFramePointer(walk, library->bias + rule.function_offset);
  }
  switch (rule.kind) {
    case UnwindRule::Kind::Offset:
    case UnwindRule::Kind::Realigned: return applyRule(walk, rule);
    case UnwindRule::Kind::SignalFrame: return leaveSignalFrame(walk);
    case UnwindRule::Kind::ThreadRoot: return Step::threadRoot();
    case UnwindRule::Kind::None: break;
  }
  return walk.libraries.isInProgramEntry(pc) ? Step::threadRoot() : guessCaller(walk);
}

}  // namespace jloupe::agent
