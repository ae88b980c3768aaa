#pragma once

#include "common/events/schema/write.h"

// The samples that name a class: allocations, live objects and waits for locks.

namespace jloupe::schema {

using ObjectClass = Field<ClassRef, "objectClass", "Object Class">;
using AllocationSize = Field<Bytes, "allocationSize", "Allocation Size">;
using AllocationTime = Field<Timestamp, "allocationTime", "Allocation Time">;
using LockAddress = Field<Address, "address", "Address of the Lock">;

struct ObjectAllocationSample {
  static constexpr Type kType{"jdk.ObjectAllocationSample", TypeId::ObjectAllocationSample,
                              "Object Allocation Sample", kApplicationCategory};
  StartTime start_time{};
  EventThread thread{};
  StackTrace stack{};
  ObjectClass object_class{};
  Field<Bytes, "weight", "Sample Weight"> weight{};
};

struct LiveObject {
  static constexpr Type kType{"profiler.LiveObject", TypeId::LiveObject, "Live Object",
                              kApplicationCategory};
  StartTime start_time{};
  EventThread thread{};
  StackTrace stack{};
  ObjectClass object_class{};
  AllocationSize allocation_size{};
  AllocationTime allocation_time{};
};

struct Survivor {
  static constexpr Type kType{"jloupe.Survivor", TypeId::Survivor, "Survivor of a Collection"};
  StartTime start_time{};
  EventThread thread{};
  StackTrace stack{};
  ObjectClass object_class{};
  AllocationSize allocation_size{};
  AllocationTime allocation_time{};
  Id id{};
};

struct SurvivorGone {
  static constexpr Type kType{"jloupe.SurvivorGone", TypeId::SurvivorGone, "End of a Survivor"};
  StartTime start_time{};
  Id id{};
};

struct LiveSurvey {
  static constexpr Type kType{"jloupe.LiveSurvey", TypeId::LiveSurvey, "Survey of Live Objects"};
  StartTime start_time{};
  Field<Long, "series", "Series of Files"> series{};
  Field<Boolean, "isFinal", "Last of the File"> is_final{};
  Field<Timestamp, "lastCollection", "Last Collection"> last_collection{};
  Field<Long, "young", "Young Collections"> young{};
  Field<Long, "full", "Full Collections"> full{};
  Field<Long, "concurrent", "Concurrent Collections"> concurrent{};
  Field<Long, "other", "Other Collections"> other{};
  Field<Boolean, "wasForced", "Forced by the Agent"> was_forced{};
  Field<Boolean, "outOfMemory", "Out of Memory"> out_of_memory{};
  Field<Bytes, "unexamined", "Large Objects Not Examined"> unexamined{};
};

struct JavaMonitorEnter {
  static constexpr Type kType{"jdk.JavaMonitorEnter", TypeId::JavaMonitorEnter,
                              "Java Monitor Blocked", kApplicationCategory};
  StartTime start_time{};
  Duration duration{};
  EventThread thread{};
  StackTrace stack{};
  Field<ClassRef, "monitorClass", "Monitor Class"> lock_class{};
  Field<ThreadRef, "previousOwner", "Previous Monitor Owner"> previous_owner{};
  LockAddress address{};
};

struct ThreadPark {
  static constexpr Type kType{"jdk.ThreadPark", TypeId::ThreadPark, "Java Thread Park",
                              kApplicationCategory};
  StartTime start_time{};
  Duration duration{};
  EventThread thread{};
  StackTrace stack{};
  Field<ClassRef, "parkedClass", "Class Parked On"> lock_class{};
  Field<Nanoseconds, "timeout", "Park Timeout"> timeout{};
  Field<EpochMillis, "until", "Park Until"> until{};
  LockAddress address{};
};

}  // namespace jloupe::schema
