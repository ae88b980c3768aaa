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
  const bool is_steady = options.eventNames().size() == 1 && options.has(kCpuEvent);
  const std::size_t smallest = std::size_t{is_steady ? 1U : 4U} << 20;
  constexpr std::size_t kLargest = std::size_t{64} << 20;
  const std::size_t samples =
      std::chrono::milliseconds(500) / options.interval * sysconf(_SC_NPROCESSORS_ONLN);
  return std::bit_ceil(std::clamp(samples * kBytesPerSample, smallest, kLargest));
}

AgentOptions availableOf(AgentOptions options, const Jvm& jvm, Warnings& warnings) {
  JavaSources::dropUnavailable(options, jvm, warnings);
  return options;
}

std::unique_ptr<CallCounting> prepareCalls(const AgentOptions& options, Jvm& jvm, JNIEnv* env) {
  if (options.callsEvent() == nullptr) return nullptr;
  jvm.requireClassesAreNotArchived();
  auto calls = std::make_unique<CallCounting>(jvm.vm(), options);
  if (env != nullptr) calls->instrument(env, jvm.tables(), jvm.version());
  return calls;
}

std::unique_ptr<CallCounting> tryCalls(const AgentOptions& options, Jvm& jvm, JNIEnv* env,
                                       Refusals& refusals) {
  std::unique_ptr<CallCounting> calls;
  if (const EventKind* event = options.callsEvent()) {
    refusals.attempt({event->name.data()}, [&] { calls = prepareCalls(options, jvm, env); });
  }
  refusals.requireAnyEvent();
  return calls;
}

}  // namespace

Session::Session(const AgentOptions& options, Descriptor given, Jvm& jvm, const StubNames& stubs,
                 JNIEnv* env)
    : options_(availableOf(options, jvm, warnings_)),
      refusals_(options_.eventNames(), warnings_),
      jvm_(jvm),
      calls_(tryCalls(options, jvm, env, refusals_)),
      stubs_(stubs),
      facts_(jvm.facts()),
      code_(jvm.layout(), stubs, jvm.libjvm(), jvm.libraries()),
      store_(kRecordBudget, ringSizeFor(options_)),
      ledger_(jvm.layout().thread),
      vm_counters_(jvm.perfMemory()),
      writer_(options_, std::move(given), store_, jvm.libraries(), warnings_, *this) {
  sampler_.emplace(options_, jvm.layout(), jvm.libraries(), store_, warnings_);
  if (options_.has(kCountersEvent)) events_.emplace(options_);
  java_sources_.emplace(options_, jvm, *sampler_, store_, [this] {
    // That pause is the profiler's, and not the application's.
    pauses_.close();
    vm_counters_.close();
  });
}

// The writer's thread calls this object, so it must end while the object is whole.
Session::~Session() {
  while (!writer_.stop()) {
  }
}

void Session::startInJava(JNIEnv* env) {
  startSources(env);
  refusals_.requireAnyEvent();
}

void Session::jvmHasStarted(JNIEnv* env) {
  if (calls_) {
    refusals_.attempt({options_.callsEvent()->name.data()},
                      [&] { calls_->instrument(env, jvm_.tables(), jvm_.version()); });
  }
  startSources(env);
}

void Session::startSources(JNIEnv* env) {
  if (calls_) refusals_.attempt({options_.callsEvent()->name.data()}, [&] { calls_->start(env); });
  java_sources_->start(env, refusals_);
}

void Session::jvmIsEnding(JNIEnv* env) {
  if (calls_) calls_->leaveClassesAlone();
  java_sources_->jvmIsEnding(env);
  writer_.stop();
}

JvmFacts Session::facts() {
  JvmFacts facts = facts_;
  stated_clock_ = sampler_->clock();
  facts.clock = jloupe::nameOf(stated_clock_);
  facts.perf_events = sampler_->eventSetups();
  return facts;
}

ThreadDescription Session::describe(ThreadId thread) {
  ThreadDescription description = sampler_->describe(thread);
  ledger_.learn(description);
  return description;
}

Usage Session::takeUsage() {
  Usage usage{.process_time = readClock(CLOCK_PROCESS_CPUTIME_ID),
              .cpu = ledger_.take(next_reading_),
              .pauses = pauses_.take(),
              .vm = vm_counters_.take(),
              .events = events_ ? events_->take() : std::vector<EventCount>()};
  if (next_reading_ == CpuLedger::Reading::Last) events_.reset();  // Gives back the descriptors.

  const std::scoped_lock lock(totals_mutex_);
  for (const ThreadUsage& thread : usage.cpu.threads) cpu_totals_[thread.account] += thread.time;
  cpu_totals_[CpuAccount::Unattributed] += usage.cpu.unattributed;
  event_totals_.resize(std::max(event_totals_.size(), usage.events.size()));
  std::ranges::transform(usage.events, event_totals_, event_totals_.begin(),
                         [](EventCount more, const EventCount& sum) {
                           if (more.count) *more.count += sum.count.value_or(0);
                           return more;
                         });
  return usage;
}

std::string Session::totals() {
  const std::scoped_lock lock(totals_mutex_);
  std::vector<EventCount> rows{
      {"cpu-time", (cpu_totals_.total() - cpu_totals_.of(ThreadRole::Profiler)).count(), {}},
      {"gc-time", cpu_totals_.of(ThreadRole::Gc).count(), {}},
      {"jit-time", cpu_totals_.of(ThreadRole::Jit).count(), {}}};
  rows.insert(rows.end(), event_totals_.begin(), event_totals_.end());
  std::string text;
  for (const auto& [name, count, problem] : rows) {
    text.append(name).append(" ").append(count ? std::to_string(*count) : "- " + problem) += '\n';
  }
  return text;
}

void Session::stopSampling() {
  next_reading_ = CpuLedger::Reading::Last;
  if (calls_) calls_->stop();
  const std::scoped_lock lock(stop_mutex_);
  if (wall_) wall_->stop();
  sampler_->stop();
  java_sources_->stop();
}

// Not before: by now the threads have their names, which say who may get a signal.
void Session::writerStarted() {
  sampler_->profilerThreadStarted();
  if (!options_.has(kWallEvent)) return;
  const std::scoped_lock lock(stop_mutex_);
  refusals_.attempt({"wall"}, [&, interval = Nanos(options_.settingOf(kWallEvent))] {
    wall_.emplace(WatchedThread::Setting{jvm_.layout().thread, *sampler_, store_, interval});
  });
}

void Session::takeBatches(const SampleSink& take) {
  if (wall_) wall_->takeBatches(take);
}

void Session::switchGeneration(const std::function<void()>& end_generation,
                               const SampleSink& take) {
  wall_ ? wall_->switchGeneration(end_generation, take) : end_generation();
}

}  // namespace jloupe::agent
