#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "agent/store/sample_ring.h"
#include "agent/writer/code_encoder.h"
#include "agent/writer/stack_encoder.h"

namespace jloupe::agent {

// Turns the samples of one generation into the events of one chunk.
class SampleEncoder {
 public:
  // `origin` is the monotonic time of tick 0.
  SampleEncoder(const CodeEncoder::Setting& code, KernelSymbols& kernel, Subject& subject,
                Constants& constants, jfr::Encoder& events, Nanos origin, Nanos wall_interval)
      : records_(code.records),
        subject_(subject),
        constants_(constants),
        events_(events),
        origin_(origin),
        wall_interval_(wall_interval),
        names_(code.libraries, kernel, constants, events, monotonicNow() - origin),
        stacks_(code.records, names_, subject, constants),
        code_(code, names_) {}

  // A sample with a native frame that has no name yet waits for finishWaiting(). So does one that
  // repeats the thread's last stack, which may be waiting.
  void add(const Sample& sample, std::span<const Frame> frames);
  void finishWaiting();

  [[nodiscard]] std::size_t waitingMemory() const {
    return waiting_.size() * sizeof(Waiting) + waiting_frames_.size() * sizeof(Frame) +
           code_.waitingMemory();
  }
  [[nodiscard]] std::size_t tableMemory() const {
    return names_.memory() + code_.tableMemory() + stacks_.memory() + threads_.memory() +
           last_stacks_.memory();
  }

 private:
  struct Waiting {
    Sample sample;
    ConstantId thread;
    std::uint64_t code;
    std::size_t depth;
  };

  ConstantId threadOf(const Sample& sample);
  void putEvents(const Waiting& ready, ConstantId stack);

  const RecordTable& records_;
  Subject& subject_;
  Constants& constants_;
  jfr::Encoder& events_;
  Nanos origin_;
  Nanos wall_interval_;
  MethodEncoder names_;
  StackEncoder stacks_;
  CodeEncoder code_;
  WordMap<ConstantId> threads_;
  WordMap<ConstantId> last_stacks_;  // Of `cpu`, by thread.
  std::vector<Waiting> waiting_;
  std::vector<Frame> waiting_frames_;
};

}  // namespace jloupe::agent
