#include "agent/arch/x86_64/decoder.h"

#include <Zydis/Zydis.h>
#include <gnu/libc-version.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <vector>

#include "agent/native/library_table.h"
#include "agent/os/fault_guard.h"

namespace jloupe::agent::arch {
namespace {

using Bytes = std::array<std::uint8_t, kInstructionWindow>;

class Instructions : public testing::Test {
 protected:
  Instructions() { ZydisDecoderInit(&zydis_, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64); }

  // Returns the length, or 0 if Zydis finds no instruction that a current CPU has.
  int expectAgreement(const Bytes& bytes) {
    ZydisDecodedInstruction expected;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&zydis_, nullptr, bytes.data(), bytes.size(),
                                                    &expected)) ||
        expected.encoding == ZYDIS_INSTRUCTION_ENCODING_3DNOW ||
        expected.encoding == ZYDIS_INSTRUCTION_ENCODING_XOP ||
        expected.encoding == ZYDIS_INSTRUCTION_ENCODING_MVEX ||
        expected.meta.isa_ext == ZYDIS_ISA_EXT_KNC || expected.meta.isa_ext == ZYDIS_ISA_EXT_KNCV) {
      return 0;
    }
    const Decoded actual = decodeInstruction(bytes);
    const auto description = [&] {
      return ZydisMnemonicGetString(expected.mnemonic) + (" " + testing::PrintToString(bytes));
    };
    EXPECT_EQ(+actual.length, +expected.length) << description();
    if (actual.has_memory_operand) {
      EXPECT_EQ(actual.displacement, expected.raw.disp.value) << description();
    }
    if (expected.raw.imm[0].is_signed != 0) {
      EXPECT_EQ(actual.immediate, expected.raw.imm[0].value.s) << description();
    }
    ++compared;
    return expected.length;
  }

  void expectAgreementOnLibraryOf(Address pc) {
    installFaultGuard();
    LibraryTable table;
    const Library* library = table.find(pc);
    ASSERT_NE(library, nullptr);
    for (Address at = library->code.begin; at < library->code.end && !HasFailure();) {
      Bytes bytes{};
      peekBytes(at, bytes.data(), bytes.size());
      at += std::max(expectAgreement(bytes), 1);
    }
  }

  int compared = 0;

 private:
  ZydisDecoder zydis_{};
};

TEST_F(Instructions, AgreeWithZydisOnLibc) {
  expectAgreementOnLibraryOf(reinterpret_cast<Address>(&gnu_get_libc_version));
  EXPECT_GT(compared, 200'000);
}

TEST_F(Instructions, AgreeWithZydisOnThisProgram) {
  expectAgreementOnLibraryOf(reinterpret_cast<Address>(&decodeInstruction));
  EXPECT_GT(compared, 10'000);
}

TEST_F(Instructions, AgreeWithZydisOnRandomBytes) {
  // Plain random bytes seldom get past the one-byte map.
  const std::vector<std::vector<std::uint8_t>> starts{{},
                                                      {0x66},
                                                      {0x67},
                                                      {0x48},
                                                      {0x66, 0x48},
                                                      {0x48, 0x66},
                                                      {0x0f},
                                                      {0x66, 0x0f},
                                                      {0xf2, 0x0f},
                                                      {0xf3, 0x0f},
                                                      {0x66, 0x0f, 0x38},
                                                      {0x66, 0x0f, 0x3a},
                                                      {0x0f, 0x38},
                                                      {0xc5},
                                                      {0xc4, 0xe1},
                                                      {0xc4, 0xe2},
                                                      {0xc4, 0xe3},
                                                      {0x62},
                                                      {0x62, 0xf1},
                                                      {0x62, 0xf2},
                                                      {0x62, 0xf3},
                                                      {0x62, 0xf5},
                                                      {0x62, 0xf6}};
  std::mt19937_64 random(1);
  for (const auto& start : starts) {
    compared = 0;
    for (int round = 0; round < 30'000 && !HasFailure(); ++round) {
      auto bytes = std::bit_cast<Bytes>(std::array{random(), random()});
      std::ranges::copy(start, bytes.begin());
      expectAgreement(bytes);
    }
    ASSERT_GT(compared, 0) << testing::PrintToString(start);
  }
}

TEST_F(Instructions, AreAtMostFifteenBytesLong) {
  Bytes bytes{};
  bytes.fill(0x66);
  EXPECT_EQ(decodeInstruction(bytes).length, 0);
  bytes[15] = 0x90;
  EXPECT_EQ(decodeInstruction(bytes).length, 0);
  bytes[14] = 0x90;
  EXPECT_EQ(decodeInstruction(bytes).length, 15);
}

}  // namespace
}  // namespace jloupe::agent::arch
