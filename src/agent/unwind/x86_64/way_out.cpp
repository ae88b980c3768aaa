#include "agent/unwind/x86_64/way_out.h"

#include <bitset>

namespace jloupe::agent {
namespace {

// The longest intrinsics are unrolled hash functions of a few thousand instructions.
constexpr int kMaxInstructions = 12000;
constexpr int kMaxDeadEnds = 10;
// A jump to other code is mostly a tail call, but one that forwards an exception keeps its frame.
constexpr int kTriesForAReturn = 4;

bool isReturnAddress(const Walk& walk, Address pc) {
  const AddressRange interpreter = walk.code.interpreter();
  // The interpreter pushes return addresses without a call.
  if (interpreter.contains(pc)) {
    return !codeletAt(walk.vm.interpreter, interpreter, pc).is_method_entry;
  }
  return walk.code.contains(pc) && followsCall(pc);
}

void returnTo(Cursor& cursor, Address pc, Address sp) {
  cursor.pc = pc;
  cursor.arrival = Arrival::FromLeafCall;
  cursor.set(Register::Rsp, sp);
}

void popReturnAddress(Lookahead& ahead) {
  const Address sp = ahead.cursor().sp();
  returnTo(ahead.cursor(), ahead.load(sp), sp + kWord);
}

WayOut jumpIndirectly(Walk& walk, Address target) {
  Lookahead& ahead = walk.lookahead;
  const Address sp = ahead.cursor().sp();
  const Address thrown_from = ahead.lastRdx();
  if ((thrown_from == ahead.load(sp - kWord) || thrown_from == ahead.load(sp - 2 * kWord)) &&
      isReturnAddress(walk, thrown_from)) {
    returnTo(ahead.cursor(), thrown_from, sp);
    return WayOut::Returns;
  }
  if (isReturnAddress(walk, target)) {
    returnTo(ahead.cursor(), target, sp);
    return WayOut::Returns;
  }
  popReturnAddress(ahead);
  return WayOut::JumpsOnward;
}

}  // namespace

// The stack has the same shape on every path, so any path will do. Taking each branch on every
// other visit gets out of any loop, and after a dead end it finds another path.
WayOut findWayOut(Walk& walk, AddressRange code, AtEnter at_enter) {
  Lookahead& ahead = walk.lookahead;
  Cursor& cursor = ahead.cursor();
  std::bitset<509> take_next_time;
  int dead_ends = 0;

  ahead.start(walk.cursor, walk.stack);
  for (int count = 0; count < kMaxInstructions; ++count) {
    auto [flow, target] = ahead.step();
    if (flow == Flow::Branch) {
      auto take = take_next_time[cursor.pc % take_next_time.size()];
      flow = take ? Flow::Jump : Flow::Next;
      take.flip();
    }
    if (flow == Flow::Enter) {
      if (at_enter == AtEnter::Stop) return WayOut::BuildsFrame;
      cursor.set(Register::Rbp, cursor.sp());
    } else if (flow == Flow::Jump && code.contains(target)) {
      cursor.pc = target;
    } else if (flow == Flow::Return || (flow == Flow::Jump && dead_ends >= kTriesForAReturn)) {
      popReturnAddress(ahead);
      return WayOut::Returns;
    } else if (flow == Flow::IndirectJump) {
      return jumpIndirectly(walk, target);
    } else if (flow == Flow::Lost || flow == Flow::Jump || !code.contains(cursor.pc)) {
      if (++dead_ends > kMaxDeadEnds) break;
      ahead.start(walk.cursor, walk.stack);
    }
  }
  return WayOut::NotFound;
}

}  // namespace jloupe::agent
