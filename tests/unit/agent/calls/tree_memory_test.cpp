#include "agent/sources/calls/trees/tree_memory.h"

#include <gtest/gtest.h>

#include <fstream>
#include <string>

namespace jloupe::agent {
namespace {

// What `ulimit -d` limits.
long writableKilobytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmData:";) {
  }
  long kilobytes = 0;
  status >> kilobytes;
  return kilobytes;
}

TEST(TreeMemory, KeepsWritableOnlyWhatALateProbeCanReach) {
  const long before = writableKilobytes();
  ASSERT_GT(before, 0);
  for (int recording = 0; recording < 10; ++recording) {
    const TreeOffset block = TreeMemory(std::size_t{100} << 20).allocate(64);
    EXPECT_EQ(TreeMemory::at<volatile int>(block), 0);
    TreeMemory::at<volatile int>(block) = 1;
  }
  EXPECT_LT(writableKilobytes() - before, 50'000);
}

}  // namespace
}  // namespace jloupe::agent
