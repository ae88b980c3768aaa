#pragma once

#include "agent/store/usage.h"
#include "agent/writer/source_encoder.h"

namespace jloupe::agent {

// Turns readings of what the JVM has used into events.
class UsageEncoder {
 public:
  // `origin` is the monotonic time of tick 0.
  UsageEncoder(Constants& constants, jfr::Encoder& events, Nanos origin)
      : constants_(constants), events_(events), origin_(origin) {}

  // `process_time` is what the process had used when sampling began.
  void begin(Nanos process_time) { process_time_ = process_time; }
  // Returns the time that the readings cover.
  FlushPeriod put(const Usage& usage);

 private:
  Constants& constants_;
  jfr::Encoder& events_;
  Nanos origin_;
  Nanos process_time_{};
  jfr::Ticks last_reading_{};
};

}  // namespace jloupe::agent
