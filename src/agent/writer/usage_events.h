#pragma once

#include "agent/store/usage.h"
#include "agent/writer/source_encoder.h"

namespace jloupe::agent {

// Turns readings of what the JVM has used into events.
class UsageEncoder {
 public:
  explicit UsageEncoder(const ChunkOutput& out) : out_(out) {}

  // `process_time` is what the process had used when sampling began.
  void begin(Nanos process_time) { process_time_ = process_time; }
  // Returns the time that the readings cover.
  FlushPeriod put(const Usage& usage);

 private:
  const ChunkOutput out_;
  Nanos process_time_{};
  jfr::Ticks last_reading_{};
};

}  // namespace jloupe::agent
