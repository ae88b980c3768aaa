#include "tool/import/jfr/readers/event_readers.h"

#include <algorithm>
#include <array>
#include <span>

#include "common/events/schema/schema.h"
#include "tool/import/jfr/format/decoder.h"

namespace jloupe::tool::jfr_import {
namespace {

using Pass = EventReaders::Pass;

struct EventRow {
  std::string_view type;
  Pass pass = Pass::Second;
  EventReaders::Handler (*bind)(EventReaders::Families&, const Type&, const Constants&) = nullptr;
  bool takes_events = true;   // Else reports also offer them as they do those of any JFR type.
  bool reads_beside = false;  // Also where the JDK ran beside jloupe, which has no such events.
};

// An event that only renames another derives from it, and is decoded as its `Base`.
template <typename Reader, typename Event, typename Base = Event>
constexpr EventRow rowFor(Pass pass = Pass::Second) {
  const auto bind = [](EventReaders::Families& families, const Type& type,
                       const Constants& constants) -> EventReaders::Handler {
    return [&reader = std::get<Reader>(families), decoder = Decoder<Base>(type, constants)](
               const Record& record) { reader.read(Event{decoder(record)}); };
  };
  return {.type = Event::kType.name, .pass = pass, .bind = bind};
}

constexpr EventRow alsoOffered(EventRow row) {
  row.takes_events = false;
  return row;
}

constexpr EventRow alsoBeside(EventRow row) {
  row.reads_beside = true;
  return row;
}

constexpr auto kEventRows = std::to_array<EventRow>({
    {.type = schema::JvmInformation::kType.name},  // jvmOf() reads it, to choose the recording.

    rowFor<RecordingReader, schema::Recording>(Pass::First),
    rowFor<RecordingReader, schema::Imported>(Pass::First),
    alsoBeside(rowFor<RecordingReader, schema::ActiveSetting>(Pass::First)),
    rowFor<RecordingReader, schema::ThreadRole>(Pass::First),
    rowFor<RecordingReader, schema::RecordingLabel>(),
    rowFor<RecordingReader, schema::RecordingEnd>(),
    rowFor<RecordingReader, schema::InitialSystemProperty>(),
    rowFor<RecordingReader, schema::PackageOrigin>(),
    rowFor<RecordingReader, schema::Warning>(),
    rowFor<RecordingReader, schema::LostSamples>(),
    rowFor<RecordingReader, schema::LateSamples>(),
    rowFor<RecordingReader, schema::DroppedSamples>(),
    rowFor<RecordingReader, schema::CpuTimeSamplesLost>(),
    alsoBeside(rowFor<RecordingReader, schema::DataLoss>()),

    rowFor<SampleReader, schema::Source>(Pass::First),
    rowFor<SampleReader, schema::PerfEvent>(Pass::First),
    rowFor<SampleReader, schema::ExecutionSample>(),
    rowFor<SampleReader, schema::NativeMethodSample, schema::ExecutionSample>(),
    rowFor<SampleReader, schema::CpuTimeSample>(),
    rowFor<SampleReader, schema::WallClockBatch>(),
    rowFor<SampleReader, schema::DatadogWallEpoch>(Pass::First),
    rowFor<SampleReader, schema::DatadogCpuSample>(),
    rowFor<SampleReader, schema::DatadogWallSample, schema::DatadogCpuSample>(),
    rowFor<SampleReader, schema::PerfSample>(),
    rowFor<SampleReader, schema::EventSample>(),
    rowFor<SampleReader, schema::Sample>(),
    rowFor<SampleReader, schema::Estimate>(),
    rowFor<SampleReader, schema::SampleLabel>(),

    rowFor<ObjectReader, schema::LiveSurvey>(Pass::First),
    rowFor<ObjectReader, schema::SurvivorGone>(Pass::First),
    rowFor<ObjectReader, schema::ObjectAllocationSample>(),
    rowFor<ObjectReader, schema::AllocationInNewTlab>(),
    rowFor<ObjectReader, schema::AllocationOutsideTlab, schema::AllocationInNewTlab>(),
    rowFor<ObjectReader, schema::LiveObject>(),
    rowFor<ObjectReader, schema::Survivor>(),
    rowFor<ObjectReader, schema::OldObjectSample>(),
    rowFor<ObjectReader, schema::DatadogObjectSample>(),
    rowFor<ObjectReader, schema::DatadogLiveObject, schema::DatadogObjectSample>(),
    rowFor<ObjectReader, schema::JavaMonitorEnter>(),
    rowFor<ObjectReader, schema::ThreadPark>(),

    rowFor<NativeReader, schema::NativeSurvey>(Pass::First),
    rowFor<NativeReader, schema::NativeBlockGone>(Pass::First),
    rowFor<NativeReader, schema::NativeBlock>(),
    rowFor<NativeReader, schema::Malloc>(),
    rowFor<NativeReader, schema::Free>(),
    rowFor<NativeReader, schema::NativeLock>(),

    rowFor<UsageReader, schema::GcPause>(Pass::First),
    rowFor<UsageReader, schema::GcPhasePause>(Pass::First),
    rowFor<UsageReader, schema::CpuUsage>(),
    rowFor<UsageReader, schema::ThreadCpu>(),
    rowFor<UsageReader, schema::CpuReading>(),
    rowFor<UsageReader, schema::EventCount>(),
    rowFor<UsageReader, schema::VmReading>(),
    rowFor<UsageReader, schema::MemoryReading>(),
    rowFor<UsageReader, schema::Safepoint>(),
    alsoBeside(rowFor<UsageReader, schema::CpuLoad>()),
    alsoBeside(rowFor<UsageReader, schema::ThreadCpuLoad>()),
    rowFor<UsageReader, schema::GcCpuTime>(),
    alsoBeside(rowFor<UsageReader, schema::ExecuteVmOperation>()),
    rowFor<UsageReader, schema::CpuQuota>(),
    alsoOffered(rowFor<UsageReader, schema::ContainerConfiguration>(Pass::First)),
    alsoOffered(rowFor<UsageReader, schema::ContainerCpuThrottling>()),

    rowFor<HeapReader, schema::Collection>(),
    rowFor<HeapReader, schema::GcHeapSummary>(),
    alsoOffered(rowFor<HeapReader, schema::GarbageCollection>(Pass::First)),
    alsoOffered(rowFor<HeapReader, schema::GcHeapConfiguration>(Pass::First)),
    alsoOffered(rowFor<HeapReader, schema::SystemGc>()),

    rowFor<CallReader, schema::CallCounting>(Pass::First),
    rowFor<CallReader, schema::CallLoader>(),
    rowFor<CallReader, schema::SkippedCode>(),
    rowFor<CallReader, schema::CallSite>(),
    rowFor<CallReader, schema::CallNode>(),
    rowFor<CallReader, schema::Calls>(),

    rowFor<SpanReader, schema::Span>(),
    rowFor<SpanReader, schema::SpanLabel>(),
    rowFor<SpanReader, schema::SampleSpan>(),
    rowFor<SpanReader, schema::SpanHistogram>(),
    rowFor<SpanReader, schema::DroppedSpans>(),
    rowFor<SpanReader, schema::TaggedSpan>(),
    alsoOffered(rowFor<SpanReader, schema::MethodTrace>()),

    rowFor<JitReader, schema::JitSettings>(),
    rowFor<JitReader, schema::JitDecision>(),
    rowFor<JitReader, schema::Deoptimization>(),

    rowFor<CodeReader, schema::Code>(Pass::First),
    rowFor<CodeReader, schema::NativeCode>(Pass::First),
    rowFor<CodeReader, schema::LoggedCode>(Pass::First),
    rowFor<CodeReader, schema::SourceFile>(Pass::First),
});

template <typename... Events>
constexpr bool haveRows(schema::TypeList<Events...> /*events*/) {
  return ((std::ranges::count(kEventRows, Events::kType.name, &EventRow::type) == 1) && ...);
}

static_assert(haveRows(schema::AllEvents()), "each event that jloupe writes needs one reader");

}  // namespace

EventReaders::EventReaders(ChunkContext context, StackResolver& stacks)
    : in_(std::move(context)),
      samples_(in_, stacks),
      families_(RecordingReader(in_), SampleReader(in_, samples_), ObjectReader(in_, samples_),
                UsageReader(in_), HeapReader(in_, stacks), CallReader(in_), CodeReader(in_),
                SpanReader(in_, samples_, stacks), JitReader(in_, stacks),
                NativeReader(in_, samples_)),
      others_(in_, stacks),
      plans_(in_.chunk.metadata->types().size()) {}

void EventReaders::read() {
  std::vector<GcPause>& pauses = in_.recording().usage.pauses;
  const std::size_t earlier_pauses = pauses.size();
  readPass(Pass::First);
  // Samples look pauses up by time. The JDK writes each thread's events in batches.
  std::ranges::sort(std::span(pauses).subspan(earlier_pauses), {}, &GcPause::start);
  // Where the JDK has two samplers for one thing, the newer one gets the usual name.
  in_.state.has_allocation_samples |= hasEvents(schema::ObjectAllocationSample::kType);
  if (hasEvents(schema::CpuTimeSample::kType)) in_.state.settings.noteCpuTimeSamples();
  readPass(Pass::Second);
  readOthers();
}

void EventReaders::readOthers() {
  for (const Type& type : in_.chunk.metadata->types()) {
    const std::optional<Plan>& plan = plans_[type.position];
    if (!plan) continue;
    // Of the JDK's parks, only those on a lock are samples of `lock`.
    const bool is_partly_taken =
        type.name == schema::ThreadPark::kType.name && in_.recording().recorder == Recorder::Jdk;
    others_.noteType(type, {.count = plan->count,
                            .has_stacks = plan->has_stacks,
                            .are_samples = plan->is_taken && !is_partly_taken});
  }
  others_.read();
}

void EventReaders::finish(const IdVector<StackId, StackId>& stacks_of_tickets) {
  others_.resolve(stacks_of_tickets);
  std::get<HeapReader>(families_).resolve(stacks_of_tickets);
  std::get<SpanReader>(families_).resolve(stacks_of_tickets);
  std::get<JitReader>(families_).resolve(stacks_of_tickets);
  std::get<CodeReader>(families_).fill();
  std::get<CallReader>(families_).fill();
}

void EventReaders::readPass(Pass pass) {
  for (in_.event_index = 0; in_.event_index < in_.chunk.events.size(); ++in_.event_index) {
    const Event& event = in_.chunk.events[in_.event_index];
    if (event.type == nullptr) continue;
    std::optional<Plan>& planned = plans_[event.type->position];
    if (!planned) planned = makePlan(*event.type);
    Plan& plan = *planned;
    if (plan.pass != pass) continue;
    ++plan.count;
    if (!plan.handler && !plan.stack_field) continue;
    try {
      Cursor cursor = in_.chunk.fieldsOf(event);
      const Record record(*event.type, cursor);
      if (plan.stack_field && record.number(*plan.stack_field) != 0) {
        plan.has_stacks = true;
        plan.stack_field.reset();
      }
      if (plan.handler) plan.handler(record);
    } catch (const Malformed&) {
      in_.damage.corrupt |= plan.handler != nullptr;  // Or else whoever asks for the event says so.
    }
  }
}

EventReaders::Plan EventReaders::makePlan(const Type& type) {
  Plan plan;
  const auto* row = std::ranges::find(kEventRows, type.name, &EventRow::type);
  if (row != kEventRows.end() && (row->reads_beside || !in_.chunk.metadata->standsBeside())) {
    plan = {.pass = row->pass, .is_taken = row->takes_events};
    if (row->bind != nullptr) plan.handler = row->bind(families_, type, in_.constants);
  }
  if (const std::size_t stack = CommonFields(type).stack; stack < type.fields.size()) {
    plan.stack_field = stack;
  }
  return plan;
}

// After the first pass, which plans every type that occurs.
bool EventReaders::hasEvents(const schema::Type& type) const {
  const Type* declared = in_.chunk.metadata->find(type.name);
  return declared != nullptr && plans_[declared->position];
}

}  // namespace jloupe::tool::jfr_import
