#pragma once

#include <mutex>
#include <string>

#include "agent/accounting/collection_log.h"
#include "agent/accounting/cpu_ledger.h"
#include "agent/accounting/cpu_quotas.h"
#include "agent/accounting/pause_log.h"
#include "agent/code/code_copier.h"
#include "agent/code/stub_names.h"
#include "agent/jvm/origins/class_origins.h"
#include "agent/native/kept_files.h"
#include "agent/sources/source_set.h"
#include "agent/writer/writer.h"

namespace jloupe::agent {

// One recording, from its start to its end.
class Session final : private RecordedJvm {
 public:
  // Opens the file, or takes `given`, and starts sampling. `env` is null while the JVM starts.
  // Throws std::runtime_error.
  Session(const AgentOptions& options, Descriptor given, Jvm& jvm, const StubNames& stubs,
          JNIEnv* env);
  ~Session() override;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Starts what needs a Java thread. A session that is older than Java gets this call at VMInit.
  void startInJava(JNIEnv* env);
  // Throws std::runtime_error if no event could be started.
  void requireAnyEvent() const { sources_.requireAnyEvent(); }
  // `env` is null if the process exits behind the JVM's back.
  void jvmIsEnding(JNIEnv* env);
  void stopSampling() override;
  void pauseFinished();  // On the VM thread.

  template <typename... Arguments>
  void tellSources(void (Source::*hook)(Arguments...),
                   std::type_identity_t<Arguments>... arguments) {
    for (const auto& source : sources_.all()) ((*source).*hook)(arguments...);
  }

  // The CPU time and the events up to the last flush. A line is "NAME COUNT", or "NAME - PROBLEM".
  [[nodiscard]] std::string totals();
  [[nodiscard]] MainSampling mainSampling() const override;

  [[nodiscard]] const AgentOptions& options() const { return options_; }
  [[nodiscard]] ThreadRegistry& threads() { return threads_; }
  [[nodiscard]] CpuLedger& ledger() { return ledger_; }
  [[nodiscard]] PauseLog& pauses() { return pauses_; }
  [[nodiscard]] ClassOrigins& origins() { return origins_; }
  [[nodiscard]] Writer& writer() { return writer_; }
  [[nodiscard]] Warnings& warnings() { return warnings_; }

 private:
  const JvmFacts& facts() override { return facts_; }
  const Encoders& encoders() override { return encoders_; }
  ThreadDescription describe(ThreadId thread) override;
  std::string nameOf(const StubRecord& stub) override { return stubs_.nameOf(stub); }
  CodeSource& code() override { return code_; }
  std::optional<CodeOrigin> originOf(std::string_view package) override {
    return origins_.of(package);
  }
  Usage takeUsage() override;
  void withEndedThreads(const std::function<bool()>& drain) override {
    threads_.withEndedThreads(drain);
  }
  void writerStarted() override;
  void tick() override;
  std::optional<Nanos> watchHeap() override { return collections_.watch(); }
  void tryToStopSignals() override { threads_.tryToStop(); }
  void recordingClosed() override { kept_files_.release(); }

  void followNamesOf(const CpuUsage& usage);
  void identifyOlderThreads();
  void closePauseAccounts();

  Warnings warnings_;
  const AgentOptions options_;
  Store store_;
  StackTaker stacks_;
  ThreadRegistry threads_;
  Encoders encoders_;
  SourceSet sources_;  // Before the accounts, which are to leave out what it takes to make them.

  const StubNames& stubs_;
  const JvmFacts facts_;
  CodeCopier code_;
  KeptFiles kept_files_;
  ClassOrigins origins_;
  CpuLedger ledger_;
  std::atomic<CpuLedger::Reading> next_reading_{CpuLedger::Reading::Periodic};
  PauseLog pauses_;
  VmCounters vm_counters_;
  CollectionLog collections_;
  CpuQuotas quotas_;  // Only for the writer's thread.
  std::mutex totals_mutex_;
  CpuTimes cpu_totals_;
  std::mutex stop_mutex_;
  Writer writer_;
};

}  // namespace jloupe::agent
