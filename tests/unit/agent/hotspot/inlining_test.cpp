#include <gtest/gtest.h>

#include "agent/hotspot/inlining/bytecodes.h"
#include "agent/hotspot/inlining/coarse_code.h"
#include "agent/hotspot/inlining/detailed_code.h"
#include "fake_compilation.h"

namespace jloupe::agent {
namespace {

using namespace std::string_literals;

const std::string kCalls = "\xb8\x00\x00\xb8\x00\x00\xb1"s;  // invokestatic twice, return
const std::string kFlips = "\x1e\x20\x83\xad";               // lload_0, lload_2, lxor, lreturn
const std::string kDivides = "\x1e\x20\x6d\xad";             // The same with ldiv.

TEST(Bytecodes, OperandsAreNotTakenForOpcodes) {
  FakeCompilation fake(
      "\x10\x6c"                                                    // 0: bipush 108
      "\xaa\x00\0\0\0\x6c\0\0\0\x01\0\0\0\x02\0\0\0\x6c\0\0\0\x6c"  // 2: tableswitch 1 to 2
      "\xc4\x84\x00\x6c\x00\x6c"                                    // 24: wide iinc
      "\xe4\x00\0\0\0\x6c\0\0\0\x01\0\0\0\x6c\0\0\0\x6c"            // 30: a rewritten lookupswitch
      "\x6c\xca\x6c"s,                                              // 48: idiv, a breakpoint
      "");
  std::vector<std::pair<int, BytecodeKind>> read;
  for (BytecodeReader reader(fake.vm, fake.vm.compiled.method.of(fake.blob())); reader.next();) {
    read.emplace_back(reader.index(), reader.kind());
  }
  using enum BytecodeKind;
  EXPECT_EQ(
      read,
      (decltype(read){
          {0, Plain}, {2, Plain}, {24, Plain}, {30, Plain}, {48, IntegerDivision}, {49, Unknown}}));
}

#ifdef __x86_64__

const std::string kIdiv = "\x48\xf7\xfb";  // idiv rbx
const std::string kXor = "\x48\x31\xc8";   // xor rax, rcx

// The compiled method inlines `first` and then `second`, whose record ends with the code.
struct Neighbours {
  Neighbours(const std::string& first_bytecodes, const std::string& second_bytecodes,
             const std::string& code, std::int32_t boundary)
      : fake(kCalls, code),
        first(fake.addScope(fake.addMethod(first_bytecodes), 0, fake.addScope(1, 0))),
        second(fake.addScope(fake.addMethod(second_bytecodes), 0, fake.addScope(1, 3))) {
    fake.addRecord(boundary, first);
    fake.addRecord(static_cast<std::int32_t>(code.size()), second);
  }

  Attribution sampleAt(std::int32_t offset) {
    return attributeSample(fake.vm, fake.blob(), offset);
  }

  FakeCompilation fake;
  std::uint8_t first;
  std::uint8_t second;
};

TEST(SlowInstructions, ADivisionAndTheSampleAfterItGoToTheNeighbourThatDivides) {
  Neighbours code(kDivides, kFlips, kXor + kIdiv + kXor + kXor, 3);
  const Attribution division{.scope_offset = code.first, .bytecode_index = 2};
  EXPECT_EQ(code.sampleAt(3), division);
  EXPECT_EQ(code.sampleAt(6), division);
  EXPECT_EQ(code.sampleAt(9).scope_offset, code.second);
  EXPECT_EQ(attributeInstruction(code.fake.vm, code.fake.blob(), 6).scope_offset, code.second);
}

TEST(SlowInstructions, OfSeveralDivisionsNoneIsClaimed) {
  Neighbours code("\x6d\x6d", kFlips, kXor + kIdiv, 3);
  EXPECT_EQ(code.sampleAt(3).bytecode_index, kUnknownBytecodeIndex);
}

TEST(SlowInstructions, ASampleThatMayBeRightStays) {
  const auto staysAt = [](std::int32_t offset, Neighbours&& code) {
    return code.sampleAt(offset) == Attribution{.scope_offset = code.second};
  };
  EXPECT_TRUE(staysAt(3, {kDivides, kDivides, kXor + kIdiv, 3})) << "it divides too";
  EXPECT_TRUE(staysAt(3, {kDivides, "\xca", kXor + kIdiv, 3})) << "a breakpoint hides a bytecode";
  EXPECT_TRUE(staysAt(3, {kFlips, kFlips, kXor + kIdiv, 3})) << "nobody divides";
  EXPECT_TRUE(staysAt(3, {kDivides, kFlips, kXor + "\x48\xf7\xf3", 3})) << "it is unsigned";
  EXPECT_TRUE(staysAt(5, {kDivides, kFlips, "\x75\x03" + kIdiv + kXor, 5})) << "a branch skips it";
  EXPECT_TRUE(staysAt(3, {kDivides, kFlips, kIdiv + "\x48\x89\x01", 3})) << "a store may fault";
  EXPECT_TRUE(staysAt(3, {"\x6f", kCalls, kXor + "\xf2\x0f\x5e\xc1", 3})) << "an intrinsic's divsd";
}

TEST(SlowInstructions, TheWaitForAFenceOrARootGoesToItsMethod) {
  for (const std::string& slow : {"\xf0\x83\x04\x24\x00"s, "\xc5\xfb\x51\xc0"s}) {
    const auto size = static_cast<std::int32_t>(slow.size());
    Neighbours code(kCalls, kFlips, slow + kXor, size);
    EXPECT_EQ(code.sampleAt(size).scope_offset, code.first);
  }
}

// A loop of one instruction, and `after` it, at 9, what may be the poll of an outer loop.
struct PolledLoop {
  explicit PolledLoop(const std::string& after)
      : fake(kCalls, kXor + kXor + "\x7c\xfb\x90" + after),
        looping(fake.addMethod(kCalls)),
        other(fake.addMethod(kFlips)),
        poll(fake.addScope(looping, 3, fake.addScope(1, 0))) {}

  // For code that all has one record.
  std::uint32_t scopeOfSampleAt(std::int32_t offset, std::uint8_t recorded) {
    fake.addRecord(8, recorded);
    fake.addRecord(9, poll);
    return attributeSample(fake.vm, fake.blob(), offset).scope_offset;
  }

  FakeCompilation fake;
  std::uint8_t looping;
  std::uint8_t other;
  std::uint8_t poll;
};

const std::string kPoll = "\x41\x85\x02";  // test [r10], eax
const std::string kPollAndRepeat = kPoll + "\x7c\xf2";

TEST(InnerLoops, ASampleWhoseRecordIsFromOutsideTheLoopGoesToTheLoop) {
  for (const std::string& after : {kPollAndRepeat, kPoll + "\x7d\x02\xeb\xf0"}) {
    PolledLoop stranger(after);
    FakeCompilation& fake = stranger.fake;
    EXPECT_EQ(stranger.scopeOfSampleAt(3, fake.addScope(stranger.other, 0, fake.addScope(1, 0))),
              stranger.poll);
  }
  PolledLoop twin(kPollAndRepeat);
  EXPECT_EQ(twin.scopeOfSampleAt(6, twin.fake.addScope(twin.looping, 0, twin.fake.addScope(1, 3))),
            twin.poll);
  PolledLoop caller(kPollAndRepeat);
  EXPECT_EQ(caller.scopeOfSampleAt(3, caller.fake.addScope(1, 0)), caller.poll);
}

TEST(InnerLoops, TheLoopsOwnCodeAndItsCalleesStay) {
  for (const bool is_in_callee : {false, true}) {
    PolledLoop code(kPollAndRepeat);
    std::uint8_t scope = code.fake.addScope(code.looping, 0, code.fake.addScope(1, 0));
    if (is_in_callee) scope = code.fake.addScope(code.other, 0, scope);
    EXPECT_EQ(code.scopeOfSampleAt(3, scope), scope);
  }
}

TEST(InnerLoops, APollSaysNothingOfCodeThatItDoesNotRepeat) {
  const auto staysAt = [](std::int32_t offset, const std::string& after) {
    PolledLoop code(after);
    const std::uint8_t scope = code.fake.addScope(code.other, 0, code.fake.addScope(1, 3));
    return code.scopeOfSampleAt(offset, scope) == scope;
  };
  EXPECT_FALSE(staysAt(3, kPollAndRepeat));
  EXPECT_TRUE(staysAt(0, kPollAndRepeat)) << "it is before the inner loop";
  EXPECT_TRUE(staysAt(3, kXor + "\x7c\xf2")) << "there is no poll";
  EXPECT_TRUE(staysAt(3, kPoll + "\x7c\xfb")) << "the poll is that of the next loop";
  EXPECT_TRUE(staysAt(3, "\x90" + kPoll + "\x7c\xf1")) << "the test has no record of its own";
}

TEST(InnerLoops, WithoutAPollOnlyARecordThatIsInNoLoopOfBytecodesMoves) {
  const std::string loops = "\x00\x1e\x20\x83\xa7\xff\xfd\xad"s;  // A goto at 4 leads to 1.
  // The first record is at that index of `loops`, and the sample's at the second.
  const auto moves = [&](int first_index, int second_index, const std::string& code) {
    FakeCompilation fake(kCalls, code);
    const std::uint8_t method = fake.addMethod(loops);
    const std::uint8_t first = fake.addScope(method, first_index, fake.addScope(1, 0));
    fake.addRecord(3, fake.addScope(fake.addMethod(kFlips), 0, first));
    fake.addRecord(8, fake.addScope(method, second_index, fake.addScope(1, 3)));
    return attributeSample(fake.vm, fake.blob(), 3).scope_offset == first;
  };
  const std::string loop = kXor + kXor + "\x7c\xf8";
  EXPECT_TRUE(moves(1, 0, loop));
  EXPECT_TRUE(moves(4, 7, loop));
  EXPECT_FALSE(moves(1, 3, loop)) << "it is in a loop too";
  EXPECT_FALSE(moves(0, 7, loop)) << "an intrinsic loops";
  EXPECT_FALSE(moves(1, 7, kXor + kXor + "\x7c\xfb")) << "the other record is before the loop";
  EXPECT_FALSE(moves(1, 7, "\x90\x90\xc3" + kXor + "\x7c\xf8")) << "the branch closes no loop";
}

// Two safepoints, each in a method that is inlined in the compiled one, around `between`.
struct Safepoints {
  struct Place {
    int call;
    int bytecode_index;
  };

  Safepoints(const std::string& inlined, Place before, const std::string& between, Place after)
      : fake(kCalls, kXor + between + kXor) {
    const std::uint8_t method = fake.addMethod(inlined);
    first = fake.addScope(method, before.bytecode_index, fake.addScope(1, before.call));
    fake.addRecord(3, first);
    fake.addRecord(static_cast<std::int32_t>(6 + between.size()),
                   fake.addScope(method, after.bytecode_index, fake.addScope(1, after.call)));
  }

  Attribution at(std::int32_t offset) {
    RecordTable table(1 << 16);
    return attributeCoarseCode(fake.vm, CodeCache(fake.vm), table, fake.blob(), offset);
  }

  FakeCompilation fake;
  std::uint8_t first = 0;
};

TEST(CoarseCode, KeepsTheInlinedCallThatBothNeighboursAreIn) {
  Safepoints calling(kCalls, {0, 0}, kXor, {0, 3});
  EXPECT_EQ(calling.at(3), (Attribution{calling.first, kUnknownBytecodeIndex, true}));
  Safepoints leaf(kDivides, {0, 0}, kXor, {0, 3});
  EXPECT_EQ(leaf.at(3), (Attribution{leaf.first, kUnknownBytecodeIndex, false}));
}

TEST(CoarseCode, KeepsOnlyTheCompiledMethodWhereTheNeighboursProveNothing) {
  const Attribution unknown{.bytecode_index = kUnknownBytecodeIndex, .may_be_inlined = true};
  EXPECT_EQ(Safepoints(kCalls, {0, 0}, kXor, {3, 3}).at(3), unknown) << "two calls of one method";
  EXPECT_EQ(Safepoints(kCalls, {0, 3}, kXor, {0, 0}).at(3), unknown) << "a loop has gone round";
  EXPECT_EQ(Safepoints(kCalls, {0, 0}, kXor + "\xc3", {0, 3}).at(3), unknown) << "out of line";
  EXPECT_EQ(Safepoints(kCalls, {0, 0}, "\x75\xfb", {0, 3}).at(3), unknown) << "a loop's end";
  EXPECT_EQ(Safepoints(kCalls, {0, 0}, kXor, {0, 3}).at(0), unknown) << "before the first";
  EXPECT_EQ(Safepoints(kCalls, {0, 0}, kXor, {0, 3}).at(9), unknown) << "after the last";
}

#endif

}  // namespace
}  // namespace jloupe::agent
