#include "unit/agent/writer/writer_fixture.h"

namespace jloupe::agent {
namespace {

class Losses : public WriterFixture {};

TEST_F(Losses, EachIsBookedToItsOwnEvent) {
  const auto writer = jvm.open("event=cpu+task-clock+page-faults+lock,file={}/profile.jfr");
  jvm.store.countLoss(LossCause::RingFull, {}, static_cast<EventId>(1), 3934);
  jvm.store.countLoss(LossCause::RingFull, {}, EventId::Park, 2);
  jvm.store.countLoss(LossCause::RingFull, {}, EventId::Monitor, 3);
  writer->start();
  const decoder::Recording recording = stopAndRead(*writer);
  std::map<std::string, std::int64_t> dropped;
  for (const decoder::Value& event : recording.events("jloupe.DroppedSamples")) {
    dropped[event["event"].text] += event["samples"].number;
  }
  EXPECT_EQ(dropped, (std::map<std::string, std::int64_t>{{"page-faults", 3934}, {"lock", 5}}));
  EXPECT_THAT(recording.events("jloupe.LostSamples"), testing::IsEmpty());
}

}  // namespace
}  // namespace jloupe::agent
