#include "agent/sources/exceptions/class_counts.h"

#include <gtest/gtest.h>

#include <array>
#include <memory>

namespace jloupe::agent {
namespace {

using namespace std::chrono_literals;

TEST(ClassCounts, ABurstKeepsTheSumOfARareClassAndOfAFrequentOne) {
  for (Nanos now = 1s; now < 40s; now += 1s) {
    const auto counts = std::make_unique<ClassCounts>();
    std::int64_t rare = 0;
    std::int64_t frequent = 0;
    for (int i = 0; i < 30'000; ++i) {
      frequent += counts->admit(7, now += 1us).value_or(0);
      if (i % 30 == 0) rare += counts->admit(7 + 1024, now += 1us).value_or(0);
    }
    EXPECT_NEAR(rare, 1000, 10);
    EXPECT_NEAR(frequent, 30'000, 600);
  }
}

TEST(ClassCounts, LinesThatTakeTurnsGetTheirSharesFromFewRecords) {
  const auto counts = std::make_unique<ClassCounts>();
  std::array<std::int64_t, 2> by_line{};
  int records = 0;
  Nanos now = 1s;
  for (int i = 0; i < 1'000'000; ++i) {
    const std::optional<std::int64_t> count = counts->admit(7, now += 1us);
    by_line[i % 2] += count.value_or(0);
    records += count ? 1 : 0;
  }
  EXPECT_NEAR(by_line[0], 500'000, 25'000);
  EXPECT_NEAR(by_line[0] + by_line[1], 1'000'000, 1000);
  EXPECT_LT(records, 30'000);
}

}  // namespace
}  // namespace jloupe::agent
