#include "agent/writer/gap.h"

#include <ctime>

namespace jloupe::agent {

void UnwrittenSamples::add(EventId event, Loss more) {
  Loss& sum = by_event_[static_cast<std::size_t>(event)];
  sum.samples += more.samples;
  sum.weight += more.weight;
}

void UnwrittenSamples::add(const UnwrittenSamples& more) {
  for (std::size_t event = 0; event < by_event_.size(); ++event) {
    add(static_cast<EventId>(event), more.by_event_[event]);
  }
}

std::uint64_t UnwrittenSamples::count() const {
  std::uint64_t sum = 0;
  for (const Loss& loss : by_event_) sum += loss.samples;
  return sum;
}

std::string Gap::describe() const {
  using namespace std::chrono_literals;
  const Nanos length = monotonicNow() - start;
  const std::time_t began = (readClock(CLOCK_REALTIME) - length) / 1s;
  std::tm fields{};
  localtime_r(&began, &fields);
  std::array<char, 32> time{};
  std::strftime(time.data(), time.size(), "%F %T", &fields);
  const auto tenths = (length + 50ms) / 100ms;
  return "The recording lacks " + std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) +
         " s from " + time.data() + ", with " + std::to_string(lost.count()) +
         (lost.count() == 1 ? " sample: " : " samples: ") + cause + ".";
}

}  // namespace jloupe::agent
