#include "agent/arch/instructions.h"

#include <gtest/gtest.h>

#include <string>

#include "agent/arch/code_patterns.h"

namespace jloupe::agent::arch {
namespace {

using namespace std::literals;

// The decoder reads past an instruction's end.
std::string padded(std::string_view code) {
  return std::string(code) + std::string(128, '\x90');
}

TEST(MachineCode, OnlyADirectCallOrJumpHasATarget) {
  const std::string code = padded("\xeb\x10\xe8\x01\x00\x00\x00\xff\xd0"sv);  // jmp, call, call rax
  const Address start = addressOf(code.data());
  EXPECT_EQ(instructionAt(start).flow, Flow::Jump);
  EXPECT_EQ(instructionAt(start).target, start + 0x12);
  EXPECT_EQ(instructionAt(start + 2).target, start + 8);
  EXPECT_EQ(instructionAt(start + 7).flow, Flow::Call);
  EXPECT_EQ(instructionAt(start + 7).target, 0U);
  EXPECT_TRUE(followsCall(start + 9));
  EXPECT_FALSE(followsCall(start + 10));
}

TEST(MachineCode, APrologueEndsWhereItHasMadeRoom) {
  const std::string code =
      padded("\x55\x48\x83\xe8\x08\x48\x83\xec\x30"sv);  // push, sub rax, sub rsp
  const Address start = addressOf(code.data());
  EXPECT_EQ(endOfPrologue(start), start + 9);
  EXPECT_EQ(endOfPrologue(start + 9), start + 9);
}

TEST(MachineCode, AFunctionThatOnlyReturnsIsKnownWithOrWithoutAFrame) {
  constexpr auto kReturnsSeven = "\xb8\x07\x00\x00\x00\xc3"sv;
  EXPECT_TRUE(onlyReturns(kReturnsSeven, 7));
  EXPECT_FALSE(onlyReturns(kReturnsSeven, 8));
  EXPECT_FALSE(onlyReturns(kReturnsSeven, std::nullopt));
  EXPECT_TRUE(onlyReturns("\x55\x48\x89\xe5\xb8\x07\x00\x00\x00\x5d\xc3"sv, 7));
  EXPECT_TRUE(onlyReturns("\xf3\x0f\x1e\xfa\xc3"sv, std::nullopt));
  EXPECT_FALSE(onlyReturns("\xc3"sv, 7));
}

}  // namespace
}  // namespace jloupe::agent::arch
