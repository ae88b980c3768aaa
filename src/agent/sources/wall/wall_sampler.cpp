#include "agent/sources/wall/wall_sampler.h"

#include <stdexcept>

#include "agent/sources/capture/rate_limit.h"

namespace jloupe::agent {

WallSampler::WallSampler(const WatchedThread::Setting& setting) : setting_(setting) {
  if (!thread_.start("jloupe wall", [this] { run(); })) {
    throw std::runtime_error("cannot start a thread. Raise the limit on threads.");
  }
}

void WallSampler::stop() {
  is_stopping_ = true;
  doorbell_.ring();
  thread_.join();
}

// Each interval is sampled at a random moment, so that no rhythm of the program's can hide.
void WallSampler::run() {
  constexpr int kRestPerWork = 3;  // It takes at most a quarter of a core.
  const ThreadRegistry::OwnThreadScope scope(setting_.threads);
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
}

void WallSampler::sampleAll(int ticks) {
  const std::scoped_lock lock(mutex_);
  setting_.threads.listArmed(armed_);
  const Nanos now = monotonicNow();
  closeRequestsThatAreDone(now);
  for (const ArmedThread& thread : armed_) {
    if (thread.slot >= watched_.size()) watched_.resize(thread.slot + 1);
    std::optional<WatchedThread>& watched = watched_[thread.slot];
    if (watched && watched->id() != thread.id) watched->pushBatch();
    if (!watched || watched->id() != thread.id) watched.emplace(setting_, quota_, thread);
    watched->sample(now, ticks);
  }
  setting_.stacks.store().countLoss(LossCause::RateLimit, setting_.event,
                                    {.samples = (ticks - 1) * armed_.size()});
}

void WallSampler::closeRequestsThatAreDone(Nanos now) {
  for (std::optional<WatchedThread>& thread : watched_) {
    if (thread) thread->closeRequestIfDone(last_round_);
  }
  last_round_ = now;
  if (now < next_review_) return;
  quota_.review();
  next_review_ = now + std::chrono::seconds(1);
}

void WallSampler::takeBatches(const SampleSink& take) {
  const std::scoped_lock lock(mutex_);
  for (std::optional<WatchedThread>& thread : watched_) {
    if (thread) thread->takeBatch(take);
  }
}

void WallSampler::switchGeneration(const std::function<void()>& end_generation,
                                   const SampleSink& take) {
  const std::scoped_lock lock(mutex_);
  end_generation();
  for (std::optional<WatchedThread>& thread : watched_) {
    if (!thread) continue;
    thread->takeBatch(take);
    thread->forgetStack();
  }
}

}  // namespace jloupe::agent
