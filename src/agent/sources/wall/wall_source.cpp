#include "agent/sources/wall/wall_source.h"

#include <stdexcept>

#include "agent/os/punctuality.h"
#include "agent/sources/capture/rate_limit.h"
#include "common/events/schema/sample_events.h"

namespace jloupe::agent {

WallSource::WallSource(const SourceContext& context)
    : Source(context),
      setting_{.layout = context.jvm.layout().thread,
               .threads = context.threads,
               .stacks = context.stacks,
               .owed = owed_,
               .interval = Nanos(context.options.settingOf(kWallEvent)),
               .event = addStream(kWallEvent)},
      sender_(context.threads, context.jvm.libraries()) {}

// The thread starts no earlier, because the names of threads say which may get a signal.
void WallSource::writerStarted() {
  if (!thread_.start("jloupe wall", [this] { run(); })) {
    throw std::runtime_error("cannot start a thread. Raise the limit on threads.");
  }
}

void WallSource::stop() {
  is_stopping_ = true;
  doorbell_.ring();
  thread_.join();
}

// Each interval is sampled at a random moment, so that no rhythm of the program's can hide.
void WallSource::run() {
  constexpr int kRestPerWork = 3;  // It takes at most a quarter of a core.
  const ThreadRegistry::OwnThreadScope scope(setting_.threads);
  askToWakeOnTime(context().options.clock == ClockChoice::Random);
  Nanos sampled_until = monotonicNow();
  Nanos rest_until = sampled_until;
  while (!is_stopping_) {
    const auto jitter = RateLimit::chanceAt(sampled_until) * setting_.interval;
    const Nanos due =
        std::max(sampled_until + std::chrono::duration_cast<Nanos>(jitter), rest_until);
    const Nanos now = monotonicNow();
    if (now < due) {
      doorbell_.wait(due - now);
      continue;
    }
    const int ticks = std::max(static_cast<int>((now - sampled_until) / setting_.interval), 1);
    sampled_until += ticks * setting_.interval;
    const Nanos work_before = readClock(CLOCK_THREAD_CPUTIME_ID);
    sampleAll(ticks);
    rest_until = now + (1 + kRestPerWork) * (readClock(CLOCK_THREAD_CPUTIME_ID) - work_before);
  }
  const std::scoped_lock lock(mutex_);
  for (std::optional<WatchedThread>& thread : watched_) {
    if (thread) thread->closeRequest();
  }
  sender_.close();
}

void WallSource::sampleAll(int ticks) {
  const std::scoped_lock lock(mutex_);
  long_waits_.review(monotonicNow(), armed_.size());
  setting_.threads.listArmed(armed_, [&](std::uint32_t slot) { return long_waits_.goesOn(slot); });
  std::erase_if(armed_,
                [&](const auto& each) { return !context().options.samplesWallOf(each.os_id); });
  const Nanos now = monotonicNow();
  closeRequestsThatAreDone(now);
  for (const ArmedThread& thread : armed_) {
    if (thread.slot >= watched_.size()) watched_.resize(thread.slot + 1);
    std::optional<WatchedThread>& watched = watched_[thread.slot];
    if (watched && watched->id() != thread.id) watched->pushBatch();
    if (!watched || watched->id() != thread.id) watched.emplace(setting_, sender_, thread);
    if (long_waits_.goesOn(thread.slot) && watched->repeatWait(now, ticks)) continue;
    long_waits_.noteLook(thread.slot, watched->sample(now, ticks), now);
  }
  setting_.stacks.store().countLoss(LossCause::RateLimit, setting_.event,
                                    {.samples = (ticks - 1) * armed_.size()});
}

void WallSource::closeRequestsThatAreDone(Nanos now) {
  for (std::optional<WatchedThread>& thread : watched_) {
    if (thread) thread->closeRequestIfDone(last_round_);
  }
  last_round_ = now;
}

void WallSource::takeHeldSamples(const SampleSink& take) {
  const std::scoped_lock lock(mutex_);
  for (std::optional<WatchedThread>& thread : watched_) {
    if (thread) thread->takeBatch(take);
  }
}

void WallSource::switchGeneration(const std::function<void()>& end_generation,
                                  const SampleSink& take) {
  const std::scoped_lock lock(mutex_);
  end_generation();
  for (std::optional<WatchedThread>& thread : watched_) {
    if (!thread) continue;
    thread->takeBatch(take);
    thread->forgetStack();
  }
}

void WallSource::putWallSample(const ChunkOutput& out, const Sample& sample,
                               const SampleConstants& ids, Nanos interval) {
  schema::write(out.events, schema::WallClockSample{.start_time = ids.time,
                                                    .thread = ids.thread,
                                                    .stack = ids.stack,
                                                    .state = jfr::constantOf(sample.state),
                                                    .samples = Nanos(sample.weight) / interval});
  if (sample.pc != 0) putSampleDetail(out, sample, ids);
}

}  // namespace jloupe::agent
