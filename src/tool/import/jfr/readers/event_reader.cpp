#include "tool/import/jfr/readers/event_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace jloupe::tool::jfr_import {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kAllocationSampleEvent = "jdk.ObjectAllocationSample";
constexpr std::string_view kJdkPauseEvent = "jdk.GCPhasePause";

std::uint64_t nanosOf(Duration duration) {
  return static_cast<std::uint64_t>(std::max(duration, 0ns).count());
}

std::uint32_t clampedIntervals(std::uint64_t count) {
  return static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(count, 1, std::numeric_limits<std::uint32_t>::max()));
}

// Other recorders give no roles. They do tell Java threads from the JVM's own, whose names the
// application cannot choose.
ThreadRole guessRole(std::string_view name, bool is_java) {
  return is_java ? ThreadRole::Application : roleOfVmThread(name);
}

}  // namespace

EventReader::EventReader(const Chunk& chunk, const Constants& constants, RecordingState& state,
                         Profile& profile, StackResolver& stacks, CallReader& calls, Damage& damage)
    : chunk_(chunk),
      constants_(constants),
      state_(state),
      profile_(profile),
      recording_(profile.recordings[state.id]),
      damage_(damage),
      stacks_(stacks),
      calls_(calls) {}

void EventReader::read(std::vector<SampleOrigin>* origins) {
  origins_ = origins;
  std::vector<GcPause>& pauses = recording_.usage.pauses;
  const std::size_t earlier_pauses = pauses.size();
  for (const bool context : {true, false}) {
    for (std::size_t i = 0; i < chunk_.events.size(); ++i) {
      if (chunk_.events[i].type == nullptr) continue;
      Plan& plan = planFor(*chunk_.events[i].type);
      if (plan.is_context != context) continue;
      ++plan.count;
      if (plan.handler != nullptr) handle(i, plan);
    }
    // Samples look them up. The JDK writes each thread's events in batches.
    if (context) std::ranges::sort(std::span(pauses).subspan(earlier_pauses), {}, &GcPause::start);
  }
  for (const auto& [type, plan] : plans_) {
    if (plan.handler == nullptr && plan.stack < type->fields.size()) {
      recording_.unread_events[type->name] += plan.count;
    }
  }
}

EventReader::Plan& EventReader::planFor(const Type& type) {
  if (const auto known = plans_.find(&type); known != plans_.end()) return known->second;
  struct Row {
    std::string_view type;
    Handler handler;
    bool is_context = false;
  };
  static constexpr auto kRows = std::to_array<Row>({
      {"jdk.ActiveSetting", &EventReader::readSetting, true},
      {"jloupe.Recording", &EventReader::readRecording, true},
      {"jloupe.Imported", &EventReader::readImported, true},
      {"jloupe.ThreadRole", &EventReader::readThreadRole, true},
      {"jloupe.Sample", &EventReader::readSampleDetail},
      {"jloupe.PerfEvent", &EventReader::readPerfEvent, true},
      {"jloupe.PerfSample", &EventReader::readPerfSample},
      {"jloupe.Source", &EventReader::readSource, true},
      {kAllocationSampleEvent, &EventReader::readAllocationSample},
      {"jdk.ObjectAllocationInNewTLAB", &EventReader::readTlabAllocation},
      {"jdk.ObjectAllocationOutsideTLAB", &EventReader::readTlabAllocation},
      {"profiler.LiveObject", &EventReader::readLiveObject},
      {"jloupe.LiveSurvey", &EventReader::readLiveSurvey, true},
      {"jloupe.SurvivorGone", &EventReader::readSurvivorGone, true},
      {"jloupe.Survivor", &EventReader::readSurvivor},
      {"jdk.OldObjectSample", &EventReader::readOldObject},
      {"jdk.JavaMonitorEnter", &EventReader::readLockWait},
      {"jdk.ThreadPark", &EventReader::readLockWait},
      {"jloupe.Estimate", &EventReader::readEstimate},
      {"jloupe.DroppedSamples", &EventReader::readDroppedSamples},
      {"jloupe.CpuUsage", &EventReader::readCpuUsage},
      {"jloupe.ThreadCpu", &EventReader::readThreadCpu},
      {"jloupe.CpuReading", &EventReader::readCpuReading},
      {"jloupe.EventCount", &EventReader::readEventCount},
      {"jloupe.VmReading", &EventReader::readVmReading},
      {"jloupe.GcPause", &EventReader::readGcPause, true},
      {kJdkPauseEvent, &EventReader::readGcPause, true},
      {"jdk.GCHeapSummary", &EventReader::readJdkHeapSummary},
      {"jdk.InitialSystemProperty", &EventReader::readProperty},
      {"jloupe.CallCounting", &EventReader::readCallSetup, true},
      {"jloupe.CallLoader", &EventReader::readCallLoader},
      {"jloupe.SkippedCode", &EventReader::readSkippedCode},
      {"jloupe.CallSite", &EventReader::readCallSite},
      {"jloupe.CallNode", &EventReader::readCallNode},
      {"jloupe.Calls", &EventReader::readCalls},
      {"jloupe.LostSamples", &EventReader::readLostSamples},
      {"jloupe.Warning", &EventReader::readWarning},
      {"jloupe.RecordingEnd", &EventReader::readEnd},
      {"jdk.CPUTimeSamplesLost", &EventReader::readJdkLostSamples},
      {"jdk.DataLoss", &EventReader::readDataLoss},
  });
  Plan plan{.time = type.indexOf("startTime"),
            .thread = std::min({type.indexOf("sampledThread"), type.indexOf("eventThread"),
                                type.indexOf("thread")}),
            .stack = type.indexOf("stackTrace"),
            .state = type.indexOf("state"),
            .batch = type.indexOf("samples"),
            .period = type.indexOf("samplingPeriod"),
            .weight = type.indexOf("weight"),
            .address = type.indexOf("address"),
            .code = type.indexOf("code"),
            .index = type.indexOf("index")};
  if (const auto* row = std::ranges::find(kRows, type.name, &Row::type); row != kRows.end()) {
    plan.handler = row->handler;
    plan.is_context = row->is_context;
  } else if (isSampleType(type.name)) {
    plan.handler = &EventReader::readSample;
    if (plan.period < type.fields.size()) state_.settings.noteCpuTimeSamples();
  }
  state_.has_allocation_samples |= type.name == kAllocationSampleEvent;
  return plans_[&type] = plan;
}

void EventReader::handle(std::size_t event_index, const Plan& plan) {
  event_index_ = event_index;
  plan_ = &plan;
  const Event& event = chunk_.events[event_index];
  try {
    Cursor cursor = chunk_.fieldsOf(event);
    (this->*plan.handler)(Record(*event.type, cursor));
  } catch (const Malformed&) {
    damage_.corrupt = true;
  }
}

void EventReader::readSetting(const Record& event) {
  const Type* subject = chunk_.metadata->find(event.number("id"));
  const std::string_view type = subject == nullptr ? std::string_view() : subject->name;
  const std::string name = constants_.text(event, "name");
  const std::string value = constants_.text(event, "value");
  state_.settings.set(type, name, value);
  if (recording_.recorder == Recorder::Jloupe && name == "thread")
    recording_.chosen_threads.insert(value);
  recording_.usage.has_pauses |= type == kJdkPauseEvent && name == "enabled" && value == "true";
}

void EventReader::readProperty(const Record& event) {
  if (recording_.java_home.empty() && constants_.text(event, "key") == "java.home") {
    recording_.java_home = constants_.text(event, "value");
  }
}

void EventReader::readRecording(const Record& event) {
  if (constants_.text(event, "architecture") == "aarch64")
    recording_.architecture = Architecture::AArch64;
  if (const std::uint64_t size = event.number("pageSize"); size > 0) recording_.page_size = size;
  const Sampling sampling{.clock = constants_.text(event, "clock"),
                          .interval = Duration(std::min(event.number("interval"), nanosOf(24h)))};
  const std::string name = constants_.text(event, "event");
  if (kindOfEvent(name).isExact() || name == "counters") return;
  recording_.sampling[name] = sampling;
  state_.settings.setSampling(name, sampling);
}

void EventReader::readImported(const Record& event) {
  const bool is_perf = constants_.text(event, "recorder") == recorderName(Recorder::Perf);
  recording_.recorder = is_perf ? Recorder::Perf : Recorder::Xctrace;
  const std::string timing = constants_.text(event, "timing");
  for (const Timing known : {Timing::OwnClock, Timing::None}) {
    if (timing == timingName(known)) recording_.timing = known;
  }
}

void EventReader::readThreadRole(const Record& event) {
  const std::string name = constants_.text(event, "role");
  for (const ThreadRole role : kThreadRoles) {
    if (roleName(role) == name) roles_[event.number("thread")] = role;
  }
}

void EventReader::readSample(const Record& event) {
  const Destination destination = destinationOf(event);
  const std::uint64_t ticks = event.number(plan_->time);
  const Instant time = chunk_.clock.toInstant(ticks);
  Sample sample{.time = time,
                .stack = stacks_.request(event.number(plan_->stack)),
                .thread = sampledThreadOf(event, time),
                .labels = destination.labels,
                .intervals = clampedIntervals(event.number(plan_->batch))};
  sample.weight = sample.intervals;
  if (destination.unit == Unit::Nanoseconds) sample.weight *= destination.interval;
  if (const std::uint64_t period = event.number(plan_->period); period > 0) {
    setWeight(sample, nanosOf(chunk_.clock.toDuration(period)), destination);
  }
  if (recording_.recorder == Recorder::Jloupe && sample.intervals > 1) {
    addWallBatch(destination, sample);
  } else {
    addSample(destination.track, sample);
  }
  last_sample_ = {ticks, event.number(plan_->thread), destination};
}

// While there is room, each sample of a batch gets its own time. A thread that ran has no batches:
// its sample is heavy because the sampler was late.
void EventReader::addWallBatch(const Destination& destination, Sample batch) {
  constexpr std::size_t kMostSingleSamples = 2'000'000;
  if (destination.state == ThreadState::Running) return addSample(destination.track, batch);
  if (profile_.tracks[destination.track].samples.size() + batch.intervals > kMostSingleSamples) {
    profile_.warn({"batched-times",
                   "There are so many wall samples that those of a waiting thread were kept in "
                   "batches. --from, --to and the timeline may be off by a second."});
    batch.records = batch.intervals;
    return addSample(destination.track, batch);
  }
  batch.weight = destination.interval;
  for (std::uint64_t left = std::exchange(batch.intervals, 1); left > 0; --left) {
    addSample(destination.track, batch, false);
    batch.time += Duration(destination.interval);
  }
}

Sample* EventReader::sampleBefore(const Record& detail) {
  if (!last_sample_ || last_sample_->ticks != detail.number(plan_->time) ||
      last_sample_->thread_key != detail.number(plan_->thread)) {
    return nullptr;
  }
  return &profile_.tracks[last_sample_->destination.track].samples.back();
}

void EventReader::setWeight(Sample& sample, std::uint64_t weight,
                            const Destination& destination) const {
  sample.weight = weight;
  if (isSystemProfiler(recording_.recorder)) return;  // Its periods vary.
  if (const std::uint64_t length = destination.interval; length > 0) {
    sample.intervals = clampedIntervals((weight + length / 2) / length);
  }
}

void EventReader::readSampleDetail(const Record& event) {
  Sample* sample = sampleBefore(event);
  if (sample == nullptr) return;
  const Destination& destination = last_sample_.value().destination;
  if (destination.state == ThreadState::Unknown)
    setWeight(*sample, event.number(plan_->weight), destination);
  readPlace(event, *sample);
  noteOrigin(destination.track);
}

void EventReader::readPerfEvent(const Record& event) {
  const bool is_time = event.number("isTime") != 0;
  const Duration period(std::min(event.number("period"), nanosOf(24h)));
  const std::string name = constants_.text(event, "event");
  recording_.sampling[name] = {.clock = constants_.text(event, "clock"),
                               .interval = is_time ? period : 0ns,
                               .period = is_time ? 0 : nanosOf(period),
                               .precision = static_cast<int>(event.number("precision"))};
  const Unit counted = period == 0ns ? Unit::Samples : Unit::Events;
  const Unit unit = is_time ? Unit::Nanoseconds : counted;
  perf_events_[event.number("index")] = {profile_.trackFor(name, unit), unit, nanosOf(period)};
}

void EventReader::readPerfSample(const Record& event) {
  const auto destination = perf_events_.find(event.number(plan_->index));
  if (destination == perf_events_.end()) throw Malformed();
  const Instant time = chunk_.clock.toInstant(event.number(plan_->time));
  Sample sample{.time = time,
                .stack = stacks_.request(event.number(plan_->stack)),
                .thread = sampledThreadOf(event, time)};
  setWeight(sample, event.number(plan_->weight), destination->second);
  readPlace(event, sample);
  addSample(destination->second.track, sample);
}

void EventReader::readCalls(const Record& event) {
  calls_.readCalls(event, event_index_, chunk_.clock.toInstant(event.number(plan_->time)),
                   threadOf(event));
}

void EventReader::readPlace(const Record& event, Sample& sample) const {
  sample.address = event.number(plan_->address);
  const auto known = state_.code.find(event.number(plan_->code));
  if (known != state_.code.end()) sample.code = known->second;
}

void EventReader::addSample(std::size_t track, const Sample& sample, bool sets_span) {
  if (sets_span) {
    recording_.start = std::min(recording_.start, sample.time);
    recording_.end = std::max(recording_.end, sample.time);
  }
  profile_.tracks[track].samples.push_back(sample);
  noteOrigin(track);
}

void EventReader::noteOrigin(std::size_t track) {
  if (origins_ == nullptr) return;
  origins_->push_back({static_cast<std::uint32_t>(event_index_), static_cast<std::uint32_t>(track),
                       static_cast<std::uint32_t>(profile_.tracks[track].samples.size() - 1)});
}

EventReader::Destination EventReader::destinationOf(const Record& sample) {
  const std::pair key(&sample.type(), sample.number(plan_->state));
  if (const auto known = destinations_.find(key); known != destinations_.end())
    return known->second;
  const SampleMeaning meaning =
      state_.settings.meaningOf(sample.type().name, constants_.text(sample, "state"));
  recording_.sampling[meaning.event] = meaning.sampling;
  return destinations_[key] = {profile_.trackFor(meaning.event, meaning.unit), meaning.unit,
                               nanosOf(meaning.sampling.interval), meaning.state,
                               profile_.labels.with(kNoLabels, meaning.state)};
}

ThreadId EventReader::threadOf(const Record& event, std::optional<ThreadRole> role) {
  const std::uint64_t key = event.number(plan_->thread);
  if (const auto known = threads_.find({key, role}); known != threads_.end()) return known->second;

  Thread thread{.name = {}, .role = ThreadRole::Application, .recording = state_.id};
  const auto& fields = event.type().fields;
  const Type* pool = plan_->thread < fields.size() ? fields[plan_->thread].type : nullptr;
  if (const auto constant = constants_.find(pool, key)) {
    thread.name = constants_.text(*constant, "javaName");
    thread.java_id = constant->number("javaThreadId");
    const bool is_java = !thread.name.empty() || thread.java_id != 0;
    if (thread.name.empty()) thread.name = constants_.text(*constant, "osName");
    thread.os_id = constant->number("osThreadId");
    thread.role = guessRole(thread.name, is_java);
    // The JDK says which threads are virtual. jloupe gives them no OS thread.
    if (constant->number("virtual") != 0 ||
        (recording_.recorder == Recorder::Jloupe && is_java && thread.os_id == 0)) {
      thread.labels = profile_.labels.with(kNoLabels, kVirtualLabel, "true");
    }
  }
  if (thread.name.empty()) thread.name = "(unnamed)";
  if (const auto stated = roles_.find(key); stated != roles_.end()) thread.role = stated->second;
  thread.role = role.value_or(thread.role);

  const auto [entry, is_new] = state_.threads.try_emplace(
      std::tuple(thread.name, thread.os_id, thread.role), profile_.threads.nextId());
  if (is_new) profile_.threads.add(std::move(thread));
  return threads_[{key, role}] = entry->second;
}

void EventReader::readCpuUsage(const Record& event) {
  recording_.process_time = recording_.process_time.value_or(0) + event.number("processTime");
}

void EventReader::readLostSamples(const Record& event) {
  recording_.lost[constants_.text(event, "cause")] +=
      {event.number("samples"), event.number("weight")};
}

void EventReader::readDroppedSamples(const Record& event) {
  const std::string name = constants_.text(event, "event");
  if (event.number("madeUpFor") != 0) {
    recording_.thinned[name] += event.number("samples");
  } else {
    recording_.dropped[name][constants_.text(event, "cause")].samples += event.number("samples");
  }
}

void EventReader::readJdkLostSamples(const Record& event) {
  recording_.lost["the JDK's queue was full"].samples += event.number("lostSamples");
}

void EventReader::readDataLoss(const Record& /*event*/) {
  profile_.warn({"data-loss", fmt::format("The JDK dropped events while it recorded {}. Give it "
                                          "more buffers: -XX:FlightRecorderOptions:memorysize=50m.",
                                          recording_.file)});
}

void EventReader::readWarning(const Record& event) {
  Warning warning{constants_.text(event, "code"), constants_.text(event, "message"),
                  constants_.text(event, "event")};
  // Release 0.1.0 named the refused events only in the message, in backticks.
  if (warning.code == kEventRefusedWarning && warning.event.empty()) {
    for (const EventKind& kind : eventKinds()) {
      if (warning.message.find(fmt::format("`{}`", kind.name)) == std::string::npos) continue;
      warning.event = kind.name;
      profile_.warn(warning);
    }
  }
  profile_.warn(std::move(warning));
}

void EventReader::readEnd(const Record& /*event*/) {
  state_.ended = true;
}

}  // namespace jloupe::tool::jfr_import
