#pragma once

#include <optional>

#include "agent/jvm/class_archive.h"
#include "agent/sources/calls/call_encoder.h"
#include "agent/sources/source.h"

namespace jloupe::agent {

// The events `calls` and `counts`.
class CallSource final : public Source {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options) {
    return chosenOf(options, {kCallsEvent, kCountsEvent});
  }
  static void check(const AgentOptions& /*options*/, const Jvm& jvm) {
    requireClassesAreNotArchived(jvmOptionsIn(jvm.tables()));
  }

  // In a running JVM the classes are rewritten here, before any source samples.
  explicit CallSource(const SourceContext& context)
      : Source(context), calls_(context.jvm.vm(), context.options) {
    if (context.env != nullptr) instrument(context.env);
  }

  void start(JNIEnv* env) override {
    if (!is_instrumented_) instrument(env);
    calls_.start(env);
  }
  void threadNamed(const ThreadDescription& thread) override { calls_.trees().rename(thread); }
  void jvmIsEnding(JNIEnv* /*env*/) override { calls_.leaveClassesAlone(); }
  void stop() override { calls_.stop(); }
  void awaitRestored() override { calls_.finish(); }

  void beginChunk(const ChunkOutput& out) override {
    if (!encoder_) encoder_.emplace(calls_, context().options.threads, out.constants, out.events);
    encoder_->beginChunk();
  }
  void flush(const ChunkOutput& /*out*/, FlushPeriod period) override {
    if (encoder_) encoder_->put(period.end);
  }

 private:
  void instrument(JNIEnv* env) {
    calls_.instrument(env, context().jvm);
    is_instrumented_ = true;
  }

  CallCounting calls_;
  bool is_instrumented_ = false;
  std::optional<CallEncoder> encoder_;
};

}  // namespace jloupe::agent
