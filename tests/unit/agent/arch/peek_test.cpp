#include "agent/arch/peek.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <csignal>
#include <cstring>

#include "agent/arch/machine.h"
#include "agent/os/fault_guard.h"
#include "agent/os/pages.h"
#include "agent/os/signals.h"

namespace jloupe::agent {
namespace {

void expectUnreadableMemoryToReadAsZero() {
  const Pages pages(2 * arch::pageSize());
  std::memset(pages.data(), 'x', arch::pageSize());
  ASSERT_EQ(mprotect(pages.data() + arch::pageSize(), arch::pageSize(), PROT_NONE), 0);
  const Address edge = addressOf(pages.data()) + arch::pageSize();

  EXPECT_EQ(peek<std::uint16_t>(edge - 2), 0x7878);
  EXPECT_EQ(peek<std::uint32_t>(edge - 2), 0U);
  EXPECT_EQ(peek(edge), 0U);
  EXPECT_EQ(peek(0), 0U);
  EXPECT_EQ(peek(Address{1} << 63), 0U);
  char text[16];
  EXPECT_EQ(peekString(edge - 3, text, sizeof text), 3U);
  EXPECT_TRUE(peekEquals(edge - 9, "xxxxxxxxx", 9));
  EXPECT_FALSE(peekEquals(edge - 8, "xxxxxxxxx", 9));
}

TEST(Peek, UnreadableMemoryReadsAsZeroWithAndWithoutTheGuard) {
  expectUnreadableMemoryToReadAsZero();
  installFaultGuard();
  expectUnreadableMemoryToReadAsZero();
  EXPECT_FALSE(setSignalBlocked(SIGSEGV, false));
}

TEST(Peek, AMappingWhoseFileHasShrunkReadsAsZero) {
  installFaultGuard();
  std::FILE* empty = std::tmpfile();
  void* mapping = mmap(nullptr, arch::pageSize(), PROT_READ, MAP_SHARED, fileno(empty), 0);
  ASSERT_NE(mapping, MAP_FAILED);
  EXPECT_EQ(peek(addressOf(mapping)), 0U);
  munmap(mapping, arch::pageSize());
  std::fclose(empty);
}

// Each runs in a new process, in which the guard is not installed yet.
void faultBehindTheGuard(void (*earlier_handler)(int)) {
  struct sigaction earlier {};
  earlier.sa_handler = earlier_handler;
  changeSignalAction(SIGSEGV, &earlier, nullptr);
  installFaultGuard();
  *static_cast<volatile char*>(
      mmap(nullptr, arch::pageSize(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

TEST(FaultGuard, OtherFaultsReachTheEarlierHandlerOrEndTheProcess) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(faultBehindTheGuard([](int) { _exit(42); }), testing::ExitedWithCode(42), "");
  EXPECT_EXIT(faultBehindTheGuard(SIG_DFL), testing::KilledBySignal(SIGSEGV), "");
}

}  // namespace
}  // namespace jloupe::agent
