#include "agent/writer/sample_encoder.h"

#include "agent/writer/object_events.h"
#include "common/events/schema/context_events.h"
#include "common/events/schema/sample_events.h"

namespace jloupe::agent {

void SampleEncoder::add(const Sample& sample, std::span<const Frame> frames) {
  const Waiting next{sample, threadOf(sample),
                     sample.pc == 0 || frames.empty()
                         ? 0
                         : code_.idOf(sample, frames.front(), sample.time - origin_),
                     frames.size()};
  if (const auto stack = frames.empty() ? std::nullopt : stacks_.intern(frames)) {
    putEvents(next, *stack);
  } else {
    waiting_.push_back(next);
    waiting_frames_.insert(waiting_frames_.end(), frames.begin(), frames.end());
  }
}

void SampleEncoder::finishWaiting() {
  code_.appendNativeFrames(waiting_frames_);
  std::span<const Frame> frames = waiting_frames_;
  names_.nameNativeFrames(frames);
  code_.putWaiting(constants_, events_);
  for (const Waiting& next : waiting_) {
    if (next.depth > 0) {
      putEvents(next, stacks_.intern(frames.first(next.depth)).value());
    } else if (const ConstantId* last =
                   last_stacks_.find(static_cast<std::uint64_t>(next.sample.thread))) {
      putEvents(next, *last);
    }
    frames = frames.subspan(next.depth);
  }
  waiting_.clear();
  waiting_frames_.clear();
}

ConstantId SampleEncoder::threadOf(const Sample& sample) {
  if (sample.virtual_thread != RecordId::None) {
    const auto& label = records_.at<LabelRecord>(sample.virtual_thread);
    return constants_.thread({.name = std::string(label.text()), .java_id = label.number});
  }
  const auto key = static_cast<std::uint64_t>(sample.thread);
  if (const ConstantId* known = threads_.find(key)) return *known;
  const ThreadDescription description = subject_.describe(sample.thread);
  const ConstantId thread = constants_.thread(description);
  schema::write(events_, schema::ThreadRole{.start_time = sample.time - origin_,
                                            .thread = thread,
                                            .role = roleName(description.role)});
  return threads_.add(key, thread);
}

void SampleEncoder::putEvents(const Waiting& ready, ConstantId stack) {
  const Sample& sample = ready.sample;
  const jfr::Ticks time = std::max(sample.time - origin_, Nanos(0));
  if (sample.type != RecordId::None) {
    const ConstantId type = constants_.holder(records_.at<LabelRecord>(sample.type).text());
    return putObjectEvents(events_, time, sample, {ready.thread, stack, type});
  }
  if (sample.event == EventId::Wall) {
    schema::write(events_,
                  schema::WallClockSample{.start_time = time,
                                          .thread = ready.thread,
                                          .stack = stack,
                                          .state = jfr::constantOf(sample.state),
                                          .samples = sample.weight / wall_interval_.count()});
    if (sample.pc == 0) return;
    return schema::write(events_, schema::Sample{.start_time = time,
                                                 .thread = ready.thread,
                                                 .weight = sample.weight,
                                                 .address = sample.pc,
                                                 .code = ready.code});
  }
  if (sample.event != EventId::Cpu) {
    return schema::write(events_, schema::PerfSample{.start_time = time,
                                                     .thread = ready.thread,
                                                     .stack = stack,
                                                     .index = sample.event,
                                                     .weight = sample.weight,
                                                     .address = sample.pc,
                                                     .code = ready.code});
  }
  last_stacks_.add(static_cast<std::uint64_t>(sample.thread), stack);
  schema::write(events_, schema::ExecutionSample{.start_time = time,
                                                 .thread = ready.thread,
                                                 .stack = stack,
                                                 .state = jfr::kCpuSampleState});
  schema::write(events_, schema::Sample{.start_time = time,
                                        .thread = ready.thread,
                                        .weight = sample.weight,
                                        .address = sample.pc,
                                        .code = ready.code});
}

}  // namespace jloupe::agent
