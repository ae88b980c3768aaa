#pragma once

#include <memory>
#include <optional>
#include <string>

#include "agent/accounting/cpu_ledger.h"
#include "agent/accounting/event_totals.h"
#include "agent/accounting/pause_log.h"
#include "agent/calls/call_counting.h"
#include "agent/code/code_copier.h"
#include "agent/code/stub_names.h"
#include "agent/control/java_sources.h"
#include "agent/control/jvm.h"
#include "agent/sources/cpu_sampler.h"
#include "agent/sources/wall_sampler.h"
#include "agent/writer/writer.h"

namespace jloupe::agent {

// One recording, from its start to its end.
class Session final : private Subject {
 public:
  // Opens the file, or takes `given`, and starts sampling. `env` is null while the JVM starts.
  // Throws std::runtime_error.
  Session(const AgentOptions& options, Descriptor given, Jvm& jvm, const StubNames& stubs,
          JNIEnv* env);
  ~Session() override;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Each starts what needs a Java thread: the second for a session that is older than Java. The
  // first throws std::runtime_error if no event can be recorded.
  void startInJava(JNIEnv* env);
  void jvmHasStarted(JNIEnv* env);
  // `env` is null if the process exits behind the JVM's back.
  void jvmIsEnding(JNIEnv* env);
  void stopSampling() override;

  [[nodiscard]] CallCounting* calls() override { return calls_.get(); }
  // The CPU time and the events up to the last flush. A line is "NAME COUNT", or "NAME - PROBLEM".
  [[nodiscard]] std::string totals();

  [[nodiscard]] const AgentOptions& options() const { return options_; }
  [[nodiscard]] CpuSampler& sampler() { return *sampler_; }
  [[nodiscard]] JavaSources& javaSources() { return *java_sources_; }
  [[nodiscard]] CpuLedger& ledger() { return ledger_; }
  [[nodiscard]] PauseLog& pauses() { return pauses_; }
  [[nodiscard]] Writer& writer() { return writer_; }
  [[nodiscard]] const Warnings& warnings() const { return warnings_; }

 private:
  JvmFacts facts() override;
  bool hasNewFacts() override { return stated_clock_ != sampler_->clock(); }
  ThreadDescription describe(ThreadId thread) override;
  std::string nameOf(const StubRecord& stub) override { return stubs_.nameOf(stub); }
  CodeSource& code() override { return code_; }
  Usage takeUsage() override;
  void takeBatches(const SampleSink& take) override;
  void switchGeneration(const std::function<void()>& end_generation,
                        const SampleSink& take) override;
  std::shared_ptr<const LiveSurvey> liveSurvey() override { return java_sources_->liveSurvey(); }
  void withEndedThreads(const std::function<bool()>& drain) override {
    sampler_->withEndedThreads(drain);
  }
  void writerStarted() override;
  void tick() override { sampler_->lookAround(); }

  void startSources(JNIEnv* env);

  Warnings warnings_;
  const AgentOptions options_;
  Refusals refusals_;
  Jvm& jvm_;
  const std::unique_ptr<CallCounting> calls_;  // Made first: instrumenting is not to be sampled.
  const StubNames& stubs_;
  const JvmFacts facts_;
  CodeCopier code_;
  Store store_;
  CpuLedger ledger_;
  std::atomic<CpuLedger::Reading> next_reading_{CpuLedger::Reading::Periodic};
  PauseLog pauses_;
  VmCounters vm_counters_;
  std::optional<EventTotals> events_;
  std::mutex totals_mutex_;
  CpuTimes cpu_totals_;
  std::vector<EventCount> event_totals_;
  // Made last: nothing is sampled if the file cannot be opened.
  std::optional<CpuSampler> sampler_;
  std::optional<WallSampler> wall_;
  std::optional<JavaSources> java_sources_;
  std::mutex stop_mutex_;
  ClockChoice stated_clock_{};
  Writer writer_;
};

}  // namespace jloupe::agent
