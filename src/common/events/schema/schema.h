#pragma once

#include <span>

#include "common/events/schema/call_events.h"
#include "common/events/schema/code_events.h"
#include "common/events/schema/context_events.h"
#include "common/events/schema/jit_events.h"
#include "common/events/schema/native_events.h"
#include "common/events/schema/object_events.h"
#include "common/events/schema/sample_events.h"
#include "common/events/schema/span_events.h"
#include "common/events/schema/usage_events.h"

// All that jloupe writes. docs/reference/recording-format.md says what it means. The JDK's types
// have the fields of JDK 11, in its order. A new event needs a struct, a TypeId and a place in
// AllEvents. A new field needs a new TypeId too, and its default must be right for the files that
// lack it.

namespace jloupe::schema {

using AllEvents =
    TypeList<Recording, RecordingLabel, RecordingEnd, Imported, Warning, ThreadRole, JvmInformation,
             InitialSystemProperty, ActiveSetting, Source, EventSample, ExecutionSample,
             WallClockSample, PerfEvent, PerfSample, Sample, Estimate, SampleLabel, LostSamples,
             LateSamples, DroppedSamples, ObjectAllocationSample, LiveObject, Survivor,
             SurvivorGone, LiveSurvey, JavaMonitorEnter, ThreadPark, CpuUsage, ThreadCpu,
             CpuReading, VmReading, GcPause, EventCount, Code, NativeCode, LoggedCode, SourceFile,
             CallCounting, CallLoader, SkippedCode, CallSite, CallNode, Calls, PackageOrigin,
             Collection, SystemGc, CpuQuota, Span, SpanLabel, SampleSpan, SpanHistogram,
             DroppedSpans, JitSettings, JitDecision, Deoptimization, Malloc, Free, NativeBlock,
             NativeBlockGone, NativeSurvey, NativeLock, Safepoint, MemoryReading>;

// The structs that are no events, but that events hold.
using AllParts = TypeList<StackFrame>;

// Those of AllParts and AllEvents. With jfr::basicTypes(), they are a recording's metadata.
std::span<const jfr::TypeDeclaration> declarations();

}  // namespace jloupe::schema
