#include "agent/native/kernel_symbols.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include "common/os/descriptor.h"

namespace jloupe::agent {
namespace {

std::string kernelNameIn(std::string_view list, Address pc) {
  const Descriptor file(memfd_create("symbols", MFD_CLOEXEC));
  EXPECT_EQ(write(file.get(), list.data(), list.size()), list.size());
  const std::string path = "/proc/self/fd/" + std::to_string(file.get());
  return std::string(KernelSymbols(path.c_str()).nameAt(pc));
}

TEST(KernelSymbols, APcHasTheNameOfTheFunctionBeforeIt) {
  constexpr std::string_view kList =
      "ffffffff81000000 T first\n"
      "ffffffffc0002000 t in_module\t[ext4]\n"
      "ffffffff81000100 t second\n"
      "ffffffff81000180 d some_data\n";
  EXPECT_EQ(kernelNameIn(kList, 0xffffffff810000ff), "first");
  EXPECT_EQ(kernelNameIn(kList, 0xffffffff81000100), "second");
  EXPECT_EQ(kernelNameIn(kList, 0xffffffff81000190), "second");
  EXPECT_EQ(kernelNameIn(kList, 0xffffffffc0002010), "in_module");
  EXPECT_EQ(kernelNameIn(kList, 0xffffffff80000000), "(kernel)");
}

TEST(KernelSymbols, HiddenAddressesGiveNoName) {
  EXPECT_EQ(kernelNameIn("0000000000000000 T first\n", 0xffffffff81000000), "(kernel)");
}

}  // namespace
}  // namespace jloupe::agent
