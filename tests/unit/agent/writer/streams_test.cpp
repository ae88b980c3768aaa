#include "agent/store/labels.h"
#include "common/events/label_keys.h"
#include "unit/agent/writer/writer_fixture.h"

namespace jloupe::agent {
namespace {

class Streams : public WriterFixture {
 protected:
  EventId addStream(const std::string& event, bool has_class_field = false) {
    return jvm.given_encoders.addStream({event, &plain_encoder_, has_class_field});
  }

  void sample(EventId event, const std::vector<Label>& labels) {
    const Store::Lease lease(jvm.store);
    lease.add({.time = monotonicNow(),
               .weight = 7,
               .thread = ThreadId{1},
               .event = event,
               .labels = internLabels(lease.records(), labels),
               .duration = Nanos(900)},
              std::vector{Walk(lease.records()).interpreted("work")});
  }

 private:
  SourceEncoder plain_encoder_;
};

TEST_F(Streams, EachLossIsBookedToItsOwnEvent) {
  addStream("task-clock");
  jvm.store.countLoss(LossCause::RingFull, addStream("page-faults"), {.samples = 3934});
  jvm.store.countLoss(LossCause::RingFull, addStream("lock"), {.samples = 2});
  jvm.store.countLoss(LossCause::RingFull, addStream("lock"), {.samples = 3});
  const decoder::Recording recording = stopAndRead(*jvm.start());
  std::map<std::string, std::int64_t> dropped;
  for (const decoder::Value& event : recording.events("jloupe.DroppedSamples")) {
    dropped[event["event"].text] += event["samples"].number;
  }
  EXPECT_EQ(dropped, (std::map<std::string, std::int64_t>{{"page-faults", 3934}, {"lock", 5}}));
  EXPECT_THAT(recording.events("jloupe.LostSamples"), testing::IsEmpty());
}

TEST_F(Streams, ALabelIsWrittenUnlessTheSamplesEventHasAFieldForIt) {
  const std::vector<Label> labels{
      {"tenant", "a=b, c"}, {"class", "a/Lock"}, {kVirtualLabel, "handler", 41}};
  sample(addStream("plain"), labels);
  sample(addStream("with a class", true), labels);
  sample(addStream("bare"), {});
  const decoder::Recording recording = stopAndRead(*jvm.start());

  const auto samples = recording.events("jloupe.EventSample");
  ASSERT_EQ(samples.size(), 3);
  EXPECT_EQ(samples[0]["weight"].number, 7);
  EXPECT_EQ(samples[0]["duration"].number, 900);
  EXPECT_EQ(samples[1]["eventThread"]["javaThreadId"].number, 41);
  EXPECT_EQ(samples[2]["eventThread"]["javaName"].text, "worker 1");

  std::vector<std::pair<std::int64_t, std::string>> followers;
  for (const decoder::Value& label : recording.events("jloupe.SampleLabel")) {
    followers.emplace_back(label["startTime"].number,
                           label["key"]["string"].text + ": " + label["value"]["string"].text);
  }
  using testing::Pair;
  EXPECT_THAT(followers,
              testing::ElementsAre(Pair(samples[0]["startTime"].number, "class: a/Lock"),
                                   Pair(samples[0]["startTime"].number, "tenant: a=b, c"),
                                   Pair(samples[1]["startTime"].number, "tenant: a=b, c")));
}

TEST_F(Streams, EqualSetsOfLabelsShareTheirRecords) {
  RecordTable& records = jvm.store.current().records;
  const auto intern = [&](const std::vector<Label>& labels) {
    return internLabels(records, labels);
  };
  const RecordId first = intern({{"a", "bc"}, {"d", "e"}});
  EXPECT_EQ(intern({{"a", "bc"}, {"d", "e"}}), first);
  EXPECT_NE(intern({{"ab", "c"}, {"d", "e"}}), first);
  EXPECT_NE(intern({{"a", "bc"}, {"d", "e", 1}}), first);
  EXPECT_NE(intern({{"d", "e"}}), first);
}

}  // namespace
}  // namespace jloupe::agent
