#include "agent/sources/cpu/timer_rota.h"

#include <gmock/gmock.h>

#include <map>

namespace jloupe::agent {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class Rota : public testing::Test {
 protected:
  TimerRota::Moves plan(bool have_fired = false) {
    return rota.plan([&](pid_t thread) { return cpu_times.at(thread); },
                     [&](pid_t /*thread*/) { return have_fired; });
  }

  TimerRota rota{10ms, 2};
  std::map<pid_t, Nanos> cpu_times;
};

TEST_F(Rota, TheThreadWithMostUnsampledTimeGetsTheTimerOfTheIdlest) {
  cpu_times = {{1, 500ms}, {2, 900ms}, {3, 105ms}, {4, 100ms}};
  rota.hold(1, false);
  rota.hold(2, false);
  rota.wait(3, 100ms);
  rota.wait(4, 100ms);
  EXPECT_THAT(plan().give_up, IsEmpty()) << "nobody has used an interval yet";

  cpu_times[1] += 100ms;
  cpu_times[4] += 30ms;
  const TimerRota::Moves moves = plan();
  EXPECT_THAT(moves.give_up, ElementsAre(2));
  EXPECT_THAT(moves.receive, ElementsAre(4));
}

TEST_F(Rota, ALoanLastsUntilItsTimerFires) {
  cpu_times = {{1, 0ms}, {2, 0ms}, {3, 50ms}};
  rota.hold(1, true);
  rota.hold(2, true);
  rota.wait(3, 0ms);
  EXPECT_THAT(plan().receive, IsEmpty());
  EXPECT_THAT(plan(true).receive, ElementsAre(3));
}

TEST_F(Rota, TimersAreGivenUpWhenTheShareShrinks) {
  cpu_times = {{1, 70ms}, {2, 5ms}};
  rota.hold(1, false);
  rota.hold(2, false);
  rota.setTimers(1);
  EXPECT_THAT(plan().give_up, ElementsAre(2));
}

}  // namespace
}  // namespace jloupe::agent
