#include "agent/unwind/walk.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "agent/arch/x86_64/decoder.h"
#include "agent/os/fault_guard.h"
#include "agent/unwind/way_out.h"

namespace jloupe::agent {
namespace {

// With no JVM: all of its static fields read as zero.
class Walks : public testing::Test {
 protected:
  static constexpr Address kCaller = 0x1111;
  static constexpr Address kCallersFp = 0x2222;

  Walks() { installFaultGuard(); }

  Address slot(std::size_t index) { return addressOf(&stack[index]); }

  // Runs `code` from `offset`, with the stack pointer at a slot.
  WayOut leave(std::vector<std::uint8_t> code, std::size_t offset, std::size_t sp, Address fp) {
    const std::size_t size = code.size();
    code.resize(size + arch::kInstructionWindow, 0xf4);
    const Address start = addressOf(code.data());
    walk.stack = {slot(0), slot(0) + sizeof stack};
    walk.cursor.moveTo(Arrival::Sampled, start + offset, slot(sp), fp);
    return findWayOut(walk, {start, start + size}, AtEnter::GoOn);
  }

  void expectAtCaller(std::size_t sp) {
    EXPECT_EQ(walk.lookahead.registers().pc, kCaller);
    EXPECT_EQ(walk.lookahead.registers().sp(), slot(sp));
    EXPECT_EQ(walk.lookahead.registers().fp(), kCallersFp);
  }

  const VmLayout vm{};
  LibraryTable libraries;
  RecordTable records{1 << 20};
  std::array<Frame, 64> buffer{};
  Walk walk{vm, libraries, records, 0, buffer};
  alignas(64) std::array<Address, 64> stack{};
};

TEST_F(Walks, TheCallerIsFoundFromEveryPartOfAStub) {
  const std::vector<std::uint8_t> code{
      0x55,                       // 0  push rbp
      0x48, 0x8b, 0xec,           // 1  mov rbp, rsp
      0x48, 0x83, 0xe4, 0xe0,     // 4  and rsp, -32
      0x55,                       // 8  push rbp
      0xbd, 1,    2,    3,    4,  // 9  mov ebp, 0x04030201
      0x5d,                       // 14 pop rbp
      0xc9,                       // 15 leave
      0xc3,                       // 16 ret
  };
  stack[42] = kCaller;
  ASSERT_EQ(leave(code, 0, 42, kCallersFp), WayOut::Returns);
  expectAtCaller(43);
  EXPECT_EQ(stack[41], 0U);  // Nothing was really pushed.

  stack[41] = kCallersFp;
  ASSERT_EQ(leave(code, 1, 41, kCallersFp), WayOut::Returns);
  expectAtCaller(43);
  stack[39] = slot(41);
  ASSERT_EQ(leave(code, 14, 39, 0x04030201), WayOut::Returns);
  expectAtCaller(43);
  ASSERT_EQ(leave(code, 16, 42, kCallersFp), WayOut::Returns);
  expectAtCaller(43);
}

TEST_F(Walks, LoopsAndDeadEndsAreGotOutOf) {
  const std::vector<std::uint8_t> code{
      0x74, 0x02,  // 0 je 4
      0xeb, 0xfc,  // 2 jmp 0
      0x75, 0x01,  // 4 jne 7
      0xf4,        // 6 hlt
      0xc3,        // 7 ret
  };
  stack[10] = kCaller;
  ASSERT_EQ(leave(code, 0, 10, kCallersFp), WayOut::Returns);
  expectAtCaller(11);
}

TEST_F(Walks, AStackPointerThatCannotBeFollowedGivesNoGuess) {
  EXPECT_EQ(leave({0x48, 0x2b, 0xe0, 0xc3}, 0, 10, kCallersFp), WayOut::NotFound);  // sub rsp, rax
  EXPECT_EQ(leave({0xeb, 0xfe}, 0, 10, kCallersFp), WayOut::NotFound);              // jmp to itself
}

[[gnu::noinline]] std::span<const Frame> walkFromDepth(Walk& walk, int depth) {
  ucontext_t context{};
  if (depth == 0) getcontext(&context);
  const auto frames = depth == 0 ? walk.run(context.uc_mcontext) : walkFromDepth(walk, depth - 1);
  asm volatile("");  // Keeps the recursion from becoming a loop.
  return frames;
}

TEST_F(Walks, AStackIsMarkedAsTruncatedOnlyIfFramesAreMissing) {
  const std::size_t whole = walkFromDepth(walk, 3).size();
  ASSERT_NE(buffer[whole - 1].kind(), Frame::Kind::Mark);

  Walk just_fits(vm, libraries, records, 0, std::span(buffer).first(whole + 1));
  EXPECT_EQ(walkFromDepth(just_fits, 3).back().kind(), Frame::Kind::Native);
  Walk one_short(vm, libraries, records, 0, std::span(buffer).first(whole));
  const auto frames = walkFromDepth(one_short, 3);
  EXPECT_EQ(frames.size(), whole);
  EXPECT_EQ(frames.back(), Frame::marking(Mark::Truncated));
}

TEST_F(Walks, GarbageInRegistersAndOnTheStackEndsAWalkInOrder) {
  std::mt19937_64 random(1);
  const auto code = reinterpret_cast<Address>(&walkFromDepth);
  const auto garbage = [&]() -> Address {
    switch (random() % 3) {
      case 0: return code + random() % 20000;
      case 1: return slot(random() % stack.size());
      default: return random() >> random() % 64;
    }
  };
  int marked = 0;
  for (int round = 0; round < 2000; ++round) {
    for (Address& word : stack) word = garbage();
    mcontext_t context{};
    for (greg_t& value : context.gregs) value = static_cast<greg_t>(garbage());
    const auto frames = Walk(vm, libraries, records, garbage(), buffer).run(context);
    ASSERT_FALSE(frames.empty());
    marked += frames.back().kind() == Frame::Kind::Mark ? 1 : 0;
  }
  EXPECT_GT(marked, 1900);
}

}  // namespace
}  // namespace jloupe::agent
