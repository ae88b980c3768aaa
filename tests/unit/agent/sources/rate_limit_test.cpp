#include "agent/sources/capture/rate_limit.h"

#include <gtest/gtest.h>

#include <random>

namespace jloupe::agent {
namespace {

using namespace std::chrono_literals;

TEST(RateLimit, ChangesNothingBelowItsRate) {
  RateLimit limit(1000);
  for (int i = 0; i < 30'000; ++i) ASSERT_EQ(limit.admit(7, i * 100us), 7);
}

TEST(RateLimit, KeepsTheSumAndEveryHeavySampleOfAFloodAndThenRecovers) {
  RateLimit limit(1000);
  std::mt19937 random(1);
  double offered = 0;
  double kept = 0;
  int passed = 0;
  for (int i = 0; i < 2'000'000; ++i) {
    const auto weight = static_cast<std::int64_t>(random() % 2000);
    offered += static_cast<double>(weight);
    const std::optional<std::int64_t> admitted = limit.admit(weight, i * 1us);
    kept += static_cast<double>(admitted.value_or(0));
    passed += admitted ? 1 : 0;
    if (i % 100'000 == 0) {
      ASSERT_EQ(limit.admit(1'000'000'000, i * 1us), 1'000'000'000);
    }
  }
  EXPECT_NEAR(kept / offered, 1, 0.03);
  EXPECT_LT(passed, 2 * 25'000);
  EXPECT_EQ(limit.admit(1, 4s), 1);
}

}  // namespace
}  // namespace jloupe::agent
