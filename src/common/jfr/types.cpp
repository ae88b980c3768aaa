#include "common/jfr/types.h"

#include <array>

namespace jloupe::jfr {
namespace {

using Field = FieldDeclaration;
using Kind = TypeDeclaration::Kind;
using enum Field::Form;
using enum Field::Unit;
using enum TypeId;

constexpr Field kStartTime{"startTime", "Start Time", Long, Value, Ticks};
constexpr Field kDuration{"duration", "Duration", Long, Value, TickSpan};
constexpr Field kSampledThread{"sampledThread", "Thread", Thread, Constant};
constexpr Field kEventThread{"eventThread", "Event Thread", Thread, Constant};
constexpr Field kStack{"stackTrace", "Stack Trace", StackTrace, Constant};
constexpr Field kName{"name", "Name", Symbol, Constant};
constexpr Field kModifiers{"modifiers", "Access Modifiers", Int};
constexpr Field kLoader{"classLoader", "Class Loader", ClassLoader, Constant};
constexpr Field kWeight{"weight", "CPU Time", Long, Value, Nanoseconds};

constexpr Field kOneText[] = {{"value", "", String}};
constexpr Field kTexts[] = {{"value", "", String, Array}};

// The fields of the JDK's types are those of JDK 11, in its order.

constexpr Field kSymbol[] = {{"string", "String", String}};
constexpr Field kClassLoader[] = {{"type", "Type", Class, Constant}, kName};
constexpr Field kModule[] = {
    kName,
    {"version", "Version", Symbol, Constant},
    {"location", "Location", Symbol, Constant},
    kLoader,
};
constexpr Field kPackage[] = {
    kName,
    {"module", "Module", Module, Constant},
    {"exported", "Exported", Boolean},
};
constexpr Field kClass[] = {kLoader, kName, {"package", "Package", Package, Constant}, kModifiers};
constexpr Field kMethod[] = {
    {"type", "Type", Class, Constant},
    kName,
    {"descriptor", "Descriptor", Symbol, Constant},
    kModifiers,
    {"hidden", "Hidden", Boolean},
};
constexpr Field kFrameType[] = {{"description", "Description", String}};
constexpr Field kStackFrame[] = {
    {"method", "Java Method", Method, Constant},
    {"lineNumber", "Line Number", Int},
    {"bytecodeIndex", "Bytecode Index", Int},
    {"type", "Frame Type", TypeId::FrameType, Constant},
};
constexpr Field kStackTrace[] = {
    {"truncated", "Truncated", Boolean},
    {"frames", "Stack Frames", StackFrame, Array},
};
constexpr Field kThreadGroup[] = {
    {"parent", "Parent", ThreadGroup, Constant},
    {"name", "Name", String},
};
constexpr Field kThread[] = {
    {"osName", "OS Thread Name", String},
    {"osThreadId", "OS Thread Id", Long},
    {"javaName", "Java Thread Name", String},
    {"javaThreadId", "Java Thread Id", Long},
    {"group", "Java Thread Group", ThreadGroup, Constant},
};
constexpr Field kThreadState[] = {{"name", "Name", String}};

constexpr Field kExecutionSample[] = {
    kStartTime,
    kSampledThread,
    kStack,
    {"state", "Thread State", TypeId::ThreadState, Constant},
};
constexpr Field kJvmInformation[] = {
    kStartTime,
    {"jvmName", "JVM Name", String},
    {"jvmVersion", "JVM Version", String},
    {"jvmArguments", "JVM Command Line Arguments", String},
    {"jvmFlags", "JVM Settings File Arguments", String},
    {"javaArguments", "Java Application Arguments", String},
    {"jvmStartTime", "JVM Start Time", Long, Value, EpochMillis},
    {"pid", "Process Identifier", Long},
};
constexpr Field kProperty[] = {kStartTime, {"key", "Key", String}, {"value", "Value", String}};
constexpr Field kActiveSetting[] = {
    kStartTime,
    kDuration,
    kEventThread,
    kStack,
    {"id", "Event Id", Long},
    {"name", "Setting Name", String},
    {"value", "Setting Value", String},
};

constexpr Field kSampledAddress{"address", "Sampled Instruction", Long, Value, Address};
constexpr Field kSampledCode{"code", "Id of the Sampled Code", Long};
constexpr Field kSample[] = {kStartTime, kSampledThread, kWeight, kSampledAddress, kSampledCode};
constexpr Field kRecording[] = {
    kStartTime,
    {"version", "Agent Version", String},
    {"event", "Event", String},
    {"clock", "Clock", String},
    {"interval", "Interval", Long, Value, Nanoseconds},
    {"maxDepth", "Depth Limit", Int},
    {"firstDetailedCompileId", "First Compile Id with Full Debug Info", Int},
};
constexpr Field kThreadRole[] = {
    kStartTime,
    {"thread", "Thread", Thread, Constant},
    {"role", "Role", String},
};
constexpr Field kCpuUsage[] = {
    kStartTime,
    {"processTime", "CPU Time of the Process", Long, Value, Nanoseconds},
};
constexpr Field kThreadCpu[] = {
    kStartTime,
    {"thread", "Thread", Thread, Constant},
    {"account", "Role, or Part of the Collector", Symbol, Constant},
    {"time", "CPU Time", Long, Value, Nanoseconds},
};
constexpr Field kCpuReading[] = {
    kStartTime,
    kDuration,
    {"unattributedTime", "CPU Time of No Known Thread", Long, Value, Nanoseconds},
};
constexpr Field kVmReading[] = {
    kStartTime,
    kDuration,
    {"heapUsed", "Bytes of Heap Used", Long},
    {"heapCommitted", "Bytes of Heap Committed", Long},
    {"safepoints", "Safepoints", Long},
    {"safepointTime", "Time at Safepoints", Long, Value, Nanoseconds},
    {"compilationTime", "Time Spent Compiling", Long, Value, Nanoseconds},
};
constexpr Field kGcPause[] = {kStartTime, kDuration};
constexpr Field kLostSamples[] = {
    kStartTime,
    {"cause", "Cause", String},
    {"samples", "Samples", Long},
    kWeight,
};
constexpr Field kWarning[] = {kStartTime, {"code", "Code", String}, {"message", "Message", String}};
constexpr Field kRecordingEnd[] = {kStartTime};

constexpr Field kPerfEvent[] = {
    kStartTime,
    {"index", "Index", Int},
    {"event", "Event", String},
    {"clock", "Clock", String},
    {"isTime", "Counts Nanoseconds", Boolean},
    {"period", "Period", Long},
    {"precision", "Precision", Int},
};
constexpr Field kPerfSample[] = {
    kStartTime,
    kSampledThread,
    kStack,
    {"index", "Index of the Event", Int},
    {"weight", "Events", Long},
    kSampledAddress,
    kSampledCode,
};

constexpr Field kCodeId{"id", "Id", Long};
constexpr Field kCodeName{"method", "Method", Method, Constant};
constexpr Field kCodeAddress{"address", "Address", Long, Value, Address};
constexpr Field kCodeSize{"size", "Size", Int};
constexpr Field kCode[] = {
    kStartTime,
    kCodeId,
    {"kind", "Kind", String},
    kCodeName,
    kCodeAddress,
    kCodeSize,
    {"compileId", "Compile Id", Int},
    {"compiler", "Compiler", String},
    {"tier", "Tier", Int},
    {"osr", "On-Stack Replacement", Boolean},
    {"detailed", "Has Full Debug Info", Boolean},
    {"verifiedEntry", "Offset of the Verified Entry", Int},
    {"stubsOffset", "Offset of the Stubs", Int},
    {"bytes", "Machine Code", String},
    {"methods", "Methods of the Scopes and Targets", StackFrame, Array},
    {"scopes", "Packed Scopes", String},
    {"records", "Packed Debug Records", String},
    {"targets", "Packed Call Targets", String},
};
constexpr Field kNativeCode[] = {
    kStartTime,
    kCodeId,
    kCodeName,
    kCodeAddress,
    kCodeSize,
    {"library", "Path of the Library", Symbol, Constant},
    {"buildId", "Build Id", Symbol, Constant},
    {"fileAddress", "Address in the Library", Long, Value, Address},
};
constexpr Field kSourceFile[] = {
    kStartTime,
    {"type", "Class", Class, Constant},
    {"file", "Source File", String},
};

constexpr Field kLoaderId{"loader", "Id of the Class Loader", Int};
constexpr Field kCallCounting[] = {
    kStartTime,
    {"timed", "Calls Are Timed", Boolean},
    {"allocations", "Allocations Are Counted", Boolean},
    {"nodeBudget", "Budget of Nodes", Long},
    {"costInCallee", "Picoseconds of a Probe in the Callee", Long},
    {"costInCaller", "Picoseconds of a Probe in the Caller", Long},
};
constexpr Field kCallLoader[] = {
    kStartTime,
    kLoaderId,
    {"type", "Class", String},
    {"name", "Name", String},
    {"instrumented", "Classes with Probes", Long},
    {"skipped", "Selected Classes without Probes", Long},
    {"notSelected", "Other Classes", Long},
    {"packages", "Packages", String},
};
constexpr Field kSkippedCode[] = {
    kStartTime,
    kLoaderId,
    {"name", "Class or Method", String},
    {"reason", "Reason", Symbol, Constant},
};
constexpr Field kCallSite[] = {
    kStartTime, {"site", "Id", Int},
    kCodeName,  {"line", "Line", Int},
    kLoaderId,  {"allocated", "Allocated Class", Class, Constant},
};
constexpr Field kCallNode[] = {
    kStartTime,
    {"node", "Id", Long},
    {"parent", "Id of the Caller's Node", Long},
    {"site", "Id of the Site", Int},
    {"flat", "Has Any Caller", Boolean},
};
constexpr Field kCalls[] = {
    kStartTime,
    {"thread", "Thread", Thread, Constant},
    {"node", "Id of the Node", Long},
    {"calls", "Calls or Objects", Long},
    {"netTime", "Net Time", Long, Value, Nanoseconds},
    {"waitingTime", "Waiting Time", Long, Value, Nanoseconds},
    {"folded", "Has Folded Callees", Boolean},
};

constexpr Field kObjectClass{"objectClass", "Object Class", Class, Constant};
constexpr Field kLockAddress{"address", "Address of the Lock", Long, Value, Address};
constexpr Field kSource[] = {
    kStartTime,
    {"event", "Event", String},
    {"interval", "Nanoseconds or Bytes", Long},
};
constexpr Field kWallClockSample[] = {
    kStartTime,
    kSampledThread,
    kStack,
    {"state", "Thread State", TypeId::ThreadState, Constant},
    {"samples", "Samples", Int},
};
constexpr Field kAllocationSample[] = {
    kStartTime, kEventThread, kStack, kObjectClass, {"weight", "Sample Weight", Long, Value, Bytes},
};
constexpr Field kLiveObject[] = {
    kStartTime,
    kEventThread,
    kStack,
    kObjectClass,
    {"allocationSize", "Allocation Size", Long, Value, Bytes},
    {"allocationTime", "Allocation Time", Long, Value, Ticks},
};
constexpr Field kLiveSurvey[] = {
    kStartTime,
    {"series", "Series of Files", Long},
    {"isFinal", "Last of the File", Boolean},
    {"lastCollection", "Last Collection", Long, Value, Ticks},
    {"young", "Young Collections", Long},
    {"full", "Full Collections", Long},
    {"concurrent", "Concurrent Collections", Long},
    {"other", "Other Collections", Long},
    {"wasForced", "Forced by the Agent", Boolean},
    {"outOfMemory", "Out of Memory", Boolean},
    {"unexamined", "Large Objects Not Examined", Long, Value, Bytes},
};
constexpr Field kSurvivor[] = {
    kStartTime,
    kEventThread,
    kStack,
    kObjectClass,
    {"allocationSize", "Allocation Size", Long, Value, Bytes},
    {"allocationTime", "Allocation Time", Long, Value, Ticks},
    {"id", "Id", Long},
};
constexpr Field kSurvivorGone[] = {
    kStartTime,
    {"id", "Id", Long},
};
constexpr Field kMonitorEnter[] = {
    kStartTime,
    kDuration,
    kEventThread,
    kStack,
    {"monitorClass", "Monitor Class", Class, Constant},
    {"previousOwner", "Previous Monitor Owner", Thread, Constant},
    kLockAddress,
};
constexpr Field kThreadPark[] = {
    kStartTime,
    kDuration,
    kEventThread,
    kStack,
    {"parkedClass", "Class Parked On", Class, Constant},
    {"timeout", "Park Timeout", Long, Value, Nanoseconds},
    {"until", "Park Until", Long, Value, EpochMillis},
    kLockAddress,
};
constexpr Field kEstimate[] = {
    kStartTime,
    kEventThread,
    {"weight", "Bytes or Nanoseconds", Long},
    {"objects", "Objects", Long},
};
constexpr Field kDroppedSamples[] = {
    kStartTime,
    {"event", "Event", String},
    {"cause", "Cause", String},
    {"samples", "Samples", Long},
    {"madeUpFor", "Other Samples Stand for Them", Boolean},
};

constexpr Field kEventCount[] = {
    kStartTime,
    kDuration,
    {"event", "Event", Symbol, Constant},
    {"count", "Count", Long},
    {"problem", "Why It Was Not Counted", Symbol, Constant},
};

constexpr Field kImported[] = {
    kStartTime,
    {"recorder", "Recorder", String},
    {"timing", "Timing", String},
};
constexpr Field kLoggedCode[] = {
    kStartTime,
    kCodeId,
    {"architecture", "Architecture", String},
    {"printed", "Packed Instructions", String},
    {"callees", "Packed Callees", String},
    {"gaps", "Packed Gaps", String},
};

constexpr std::string_view kApplication = "Java Application";
constexpr std::string_view kJvm = "Java Virtual Machine";
constexpr std::string_view kOwn = "jloupe";

constexpr auto kTypes = std::to_array<TypeDeclaration>({
    {Boolean, Kind::Struct, "boolean"},
    {Int, Kind::Struct, "int"},
    {Long, Kind::Struct, "long"},
    {String, Kind::Struct, "java.lang.String"},

    {ContentType, Kind::Annotation, "jdk.jfr.ContentType"},
    {Label, Kind::Annotation, "jdk.jfr.Label", "", kOneText},
    {Category, Kind::Annotation, "jdk.jfr.Category", "", kTexts},
    {Timestamp, Kind::UnitAnnotation, "jdk.jfr.Timestamp", "", kOneText},
    {Timespan, Kind::UnitAnnotation, "jdk.jfr.Timespan", "", kOneText},
    {Unsigned, Kind::UnitAnnotation, "jdk.jfr.Unsigned"},
    {MemoryAddress, Kind::UnitAnnotation, "jdk.jfr.MemoryAddress"},

    {Symbol, Kind::Wrapper, "jdk.types.Symbol", "Symbol", kSymbol},
    {ClassLoader, Kind::Struct, "jdk.types.ClassLoader", "Java Class Loader", kClassLoader},
    {Module, Kind::Struct, "jdk.types.Module", "Module", kModule},
    {Package, Kind::Struct, "jdk.types.Package", "Package", kPackage},
    {Class, Kind::Struct, "java.lang.Class", "Java Class", kClass},
    {Method, Kind::Struct, "jdk.types.Method", "Java Method", kMethod},
    {TypeId::FrameType, Kind::Wrapper, "jdk.types.FrameType", "Frame Type", kFrameType},
    {StackFrame, Kind::Struct, "jdk.types.StackFrame", "Stack Frame", kStackFrame},
    {StackTrace, Kind::Struct, "jdk.types.StackTrace", "Stack Trace", kStackTrace},
    {ThreadGroup, Kind::Struct, "jdk.types.ThreadGroup", "Thread Group", kThreadGroup},
    {Thread, Kind::Struct, "java.lang.Thread", "Thread", kThread},
    {TypeId::ThreadState, Kind::Wrapper, "jdk.types.ThreadState", "Java Thread State",
     kThreadState},

    {ExecutionSample, Kind::Event, "jdk.ExecutionSample", "CPU Sample", kExecutionSample, kJvm},
    {JvmInformation, Kind::Event, "jdk.JVMInformation", "JVM Information", kJvmInformation, kJvm},
    {InitialSystemProperty, Kind::Event, "jdk.InitialSystemProperty", "Initial System Property",
     kProperty, kJvm},
    {ActiveSetting, Kind::Event, "jdk.ActiveSetting", "Recording Setting", kActiveSetting,
     "Flight Recorder"},

    {Sample, Kind::Event, "jloupe.Sample", "Sample Detail", kSample, kOwn},
    {Recording, Kind::Event, "jloupe.Recording", "Recording", kRecording, kOwn},
    {ThreadRole, Kind::Event, "jloupe.ThreadRole", "Thread Role", kThreadRole, kOwn},
    {CpuUsage, Kind::Event, "jloupe.CpuUsage", "CPU Usage", kCpuUsage, kOwn},
    {LostSamples, Kind::Event, "jloupe.LostSamples", "Lost Samples", kLostSamples, kOwn},
    {Warning, Kind::Event, "jloupe.Warning", "Warning", kWarning, kOwn},
    {RecordingEnd, Kind::Event, "jloupe.RecordingEnd", "Recording End", kRecordingEnd, kOwn},
    {PerfEvent, Kind::Event, "jloupe.PerfEvent", "Perf Event", kPerfEvent, kOwn},
    {PerfSample, Kind::Event, "jloupe.PerfSample", "Perf Event Sample", kPerfSample, kOwn},
    {Code, Kind::Event, "jloupe.Code", "Generated Code", kCode, kOwn},
    {NativeCode, Kind::Event, "jloupe.NativeCode", "Native Function", kNativeCode, kOwn},
    {SourceFile, Kind::Event, "jloupe.SourceFile", "Source File", kSourceFile, kOwn},
    {ThreadCpu, Kind::Event, "jloupe.ThreadCpu", "CPU Time of a Thread", kThreadCpu, kOwn},
    {CpuReading, Kind::Event, "jloupe.CpuReading", "Reading of the CPU Clocks", kCpuReading, kOwn},
    {VmReading, Kind::Event, "jloupe.VmReading", "Reading of the JVM's Counters", kVmReading, kOwn},
    {GcPause, Kind::Event, "jloupe.GcPause", "GC Pause", kGcPause, kOwn},
    {CallCounting, Kind::Event, "jloupe.CallCounting", "Counting of Calls", kCallCounting, kOwn},
    {CallLoader, Kind::Event, "jloupe.CallLoader", "Classes of a Loader", kCallLoader, kOwn},
    {SkippedCode, Kind::Event, "jloupe.SkippedCode", "Code without Probes", kSkippedCode, kOwn},
    {CallSite, Kind::Event, "jloupe.CallSite", "Method or Allocation", kCallSite, kOwn},
    {CallNode, Kind::Event, "jloupe.CallNode", "Node of a Call Tree", kCallNode, kOwn},
    {Calls, Kind::Event, "jloupe.Calls", "Calls", kCalls, kOwn},
    {DataAmount, Kind::UnitAnnotation, "jdk.jfr.DataAmount", "", kOneText},
    {Source, Kind::Event, "jloupe.Source", "Source of Samples", kSource, kOwn},
    {WallClockSample, Kind::Event, "profiler.WallClockSample", "Wall Clock Sample",
     kWallClockSample, kJvm},
    {ObjectAllocationSample, Kind::Event, "jdk.ObjectAllocationSample", "Object Allocation Sample",
     kAllocationSample, kApplication},
    {LiveObject, Kind::Event, "profiler.LiveObject", "Live Object", kLiveObject, kApplication},
    {JavaMonitorEnter, Kind::Event, "jdk.JavaMonitorEnter", "Java Monitor Blocked", kMonitorEnter,
     kApplication},
    {ThreadPark, Kind::Event, "jdk.ThreadPark", "Java Thread Park", kThreadPark, kApplication},
    {Estimate, Kind::Event, "jloupe.Estimate", "What a Sample Stands For", kEstimate, kOwn},
    {DroppedSamples, Kind::Event, "jloupe.DroppedSamples", "Dropped Samples", kDroppedSamples,
     kOwn},
    {EventCount, Kind::Event, "jloupe.EventCount", "Count of an Event", kEventCount, kOwn},
    {Imported, Kind::Event, "jloupe.Imported", "Samples of Another Tool", kImported, kOwn},
    {LoggedCode, Kind::Event, "jloupe.LoggedCode", "Code from a Log", kLoggedCode, kOwn},
    {LiveSurvey, Kind::Event, "jloupe.LiveSurvey", "Survey of Live Objects", kLiveSurvey, kOwn},
    {Survivor, Kind::Event, "jloupe.Survivor", "Survivor of a Collection", kSurvivor, kOwn},
    {SurvivorGone, Kind::Event, "jloupe.SurvivorGone", "End of a Survivor", kSurvivorGone, kOwn},
});

}  // namespace

std::span<const TypeDeclaration> recordingTypes() {
  return kTypes;
}

}  // namespace jloupe::jfr
