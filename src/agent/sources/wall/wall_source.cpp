#include "agent/sources/wall/wall_source.h"

#include "common/events/schema/sample_events.h"

namespace jloupe::agent {

// The sampler starts no earlier, because the names of threads say which may get a signal.
void WallSource::writerStarted() {
  sampler_.emplace(WatchedThread::Setting{.layout = context().jvm.layout().thread,
                                          .threads = context().threads,
                                          .stacks = context().stacks,
                                          .owed = owed_,
                                          .interval = interval_,
                                          .event = event_});
}

void WallSource::stop() {
  if (sampler_) sampler_->stop();
}

void WallSource::putSample(const ChunkOutput& out, const Sample& sample,
                           const SampleConstants& ids) {
  schema::write(out.events, schema::WallClockSample{.start_time = ids.time,
                                                    .thread = ids.thread,
                                                    .stack = ids.stack,
                                                    .state = jfr::constantOf(sample.state),
                                                    .samples = samplesIn(sample)});
  if (sample.pc != 0) putSampleDetail(out, sample, ids);
}

void WallSource::takeHeldSamples(const SampleSink& take) {
  if (sampler_) sampler_->takeBatches(take);
}

void WallSource::switchGeneration(const std::function<void()>& end_generation,
                                  const SampleSink& take) {
  if (!sampler_) return end_generation();
  sampler_->switchGeneration(end_generation, take);
}

}  // namespace jloupe::agent
