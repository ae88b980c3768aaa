#include "agent/control/session.h"

#include <unistd.h>

#include <algorithm>
#include <bit>

namespace jloupe::agent {
namespace {

constexpr std::size_t kRecordBudget = std::size_t{16} << 20;

// Room for half a second of typical stacks from every core.
std::size_t ringSizeFor(const AgentOptions& options) {
  constexpr std::size_t kBytesPerSample = 512;
  // The other sources come in bursts.
  const bool is_steady =
      options.eventNames().size() == 1 && options.has(kCpuEvent) && !options.jdk_settings;
  const std::size_t smallest = std::size_t{is_steady ? 1U : 4U} << 20;
  constexpr std::size_t kLargest = std::size_t{64} << 20;
  const std::size_t samples =
      std::chrono::milliseconds(500) / options.interval * sysconf(_SC_NPROCESSORS_ONLN);
  return std::bit_ceil(std::clamp(samples * kBytesPerSample, smallest, kLargest));
}

}  // namespace

Session::Session(const AgentOptions& options, Descriptor given, Jvm& jvm, const StubNames& stubs,
                 JNIEnv* env)
    : options_(options),
      store_(kRecordBudget, ringSizeFor(options)),
      stacks_(jvm.layout(), jvm.libraries(), store_, options.max_depth),
      threads_(options, jvm.layout().thread, warnings_),
      sources_({.options = options_,
                .jvm = jvm,
                .threads = threads_,
                .stacks = stacks_,
                .store = store_,
                .encoders = encoders_,
                .warnings = warnings_,
                .before_forced_collection = [this] { closePauseAccounts(); },
                .env = env}),
      stubs_(stubs),
      facts_(jvm.facts()),
      code_(jvm.layout(), stubs, jvm.libjvm(), jvm.libraries()),
      kept_files_(jvm.libraries(), jvm.exported("JVM_LoadLibrary")),
      origins_(jvm, facts_),
      ledger_(jvm.layout().thread),
      vm_counters_(jvm.perfMemory()),
      collections_(jvm.perfMemory(), jvm.tables()),
      writer_(options_, std::move(given), store_, jvm.libraries(), warnings_, *this) {
  threads_.setNameListener([this](const ThreadDescription& thread, std::optional<Nanos> cpu_time) {
    tellSources(&Source::threadNamed, thread);
    ledger_.setJavaName(thread, cpu_time);
  });
  // A sampler's thread ends before the last reading, which could then not tell whose time it was.
  threads_.setOwnEndListener([this] { ledger_.threadEnding(); });
  threads_.start();  // Last: nothing is sampled if the file cannot be opened.
}

// The writer's thread and the signal handlers use the members, so they end while all is whole.
Session::~Session() {
  while (!writer_.stop()) {
  }
  try {
    stopSampling();
  } catch (const std::exception&) {
    // Out of memory. Each source has had its call all the same.
  }
}

void Session::startInJava(JNIEnv* env) {
  kept_files_.start();
  origins_.followNewClasses();
  sources_.attempt([&](Source& source) { source.start(env); });
}

void Session::jvmIsEnding(JNIEnv* env) {
  tellSources(&Source::jvmIsEnding, env);
  writer_.stop();
}

MainSampling Session::mainSampling() const {
  MainSampling main{.event = sources_.mainEvent()};
  for (const auto& source : sources_.all()) main.clock = source->clock().value_or(main.clock);
  return main;
}

ThreadDescription Session::describe(ThreadId thread) {
  ThreadDescription description = threads_.describe(thread);
  ledger_.learn(description);
  return description;
}

Usage Session::takeUsage() {
  threads_.catchUpOnNames();
  Usage usage{.process_time = readClock(CLOCK_PROCESS_CPUTIME_ID),
              .cpu = ledger_.take(next_reading_),
              .pauses = pauses_.take(),
              .vm = vm_counters_.take(),
              .collections = collections_.take(),
              .quotas = quotas_.take()};
  followNamesOf(usage.cpu);
  const std::scoped_lock lock(totals_mutex_);
  for (const ThreadUsage& thread : usage.cpu.threads) cpu_totals_[thread.account] += thread.time;
  cpu_totals_[CpuAccount::Unattributed] += usage.cpu.unattributed;
  return usage;
}

// A thread may work without a sample, as under `calls`.
void Session::followNamesOf(const CpuUsage& usage) {
  std::vector<pid_t> busy;
  busy.reserve(usage.threads.size());
  for (const ThreadUsage& used : usage.threads) busy.push_back(used.thread.os_id);
  threads_.followNames(busy);
}

void Session::identifyOlderThreads() {
  for (const ThreadDescription& thread : threads_.identifyOlderThreads()) ledger_.learn(thread);
}

std::string Session::totals() {
  const std::scoped_lock lock(totals_mutex_);
  std::vector<EventCount> rows{
      {"cpu-time", (cpu_totals_.total() - cpu_totals_.of(ThreadRole::Profiler)).count(), {}},
      {"gc-time", cpu_totals_.of(ThreadRole::Gc).count(), {}},
      {"jit-time", cpu_totals_.of(ThreadRole::Jit).count(), {}}};
  for (const auto& source : sources_.all()) {
    std::ranges::copy(source->totals(), std::back_inserter(rows));
  }
  std::string text;
  for (const auto& [name, count, problem] : rows) {
    text.append(name).append(" ").append(count ? std::to_string(*count) : "- " + problem) += '\n';
  }
  return text;
}

void Session::stopSampling() {
  next_reading_ = CpuLedger::Reading::Last;
  const std::scoped_lock lock(stop_mutex_);
  threads_.stop();
  origins_.stop();
  sources_.stop();
}

void Session::pauseFinished() {
  const std::optional<GcPause> pause = pauses_.finished();
  if (pause && collections_.pauseEnded(*pause)) store_.doorbell().ring();
}

void Session::writerStarted() {
  threads_.ownThreadStarted();
  identifyOlderThreads();
  {
    const std::scoped_lock lock(stop_mutex_);
    sources_.attempt([](Source& source) { source.writerStarted(); });
  }
  quotas_.open();
}

void Session::tick() {
  tellSources(&Source::tick);
  collections_.tick();
  threads_.scanThreads();
  identifyOlderThreads();
}

void Session::closePauseAccounts() {
  pauses_.close();
  vm_counters_.close();
}

}  // namespace jloupe::agent
