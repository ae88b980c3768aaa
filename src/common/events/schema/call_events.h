#pragma once

#include "common/events/schema/write.h"

// Exact calls: the classes that got probes, and the trees that the probes fill.

namespace jloupe::schema {

using LoaderId = Field<Int, "loader", "Id of the Class Loader">;

struct CallCounting {
  static constexpr Type kType{"jloupe.CallCounting", TypeId::CallCounting, "Counting of Calls"};
  StartTime start_time{};
  Field<Boolean, "timed", "Calls Are Timed"> is_timed{};
  Field<Boolean, "allocations", "Allocations Are Counted"> counts_allocations{};
  Field<Long, "nodeBudget", "Budget of Nodes"> node_budget{};
  Field<Long, "costInCallee", "Picoseconds of a Probe in the Callee"> cost_in_callee{};
  Field<Long, "costInCaller", "Picoseconds of a Probe in the Caller"> cost_in_caller{};
};

struct CallLoader {
  static constexpr Type kType{"jloupe.CallLoader", TypeId::CallLoader, "Classes of a Loader"};
  StartTime start_time{};
  LoaderId loader{};
  Field<Text, "type", "Class"> type{};
  Field<Text, "name", "Name"> name{};
  Field<Long, "instrumented", "Classes with Probes"> instrumented{};
  Field<Long, "skipped", "Selected Classes without Probes"> skipped{};
  Field<Long, "notSelected", "Other Classes"> not_selected{};
  Field<Text, "packages", "Packages"> packages{};
};

struct SkippedCode {
  static constexpr Type kType{"jloupe.SkippedCode", TypeId::SkippedCode, "Code without Probes"};
  StartTime start_time{};
  LoaderId loader{};
  Field<Text, "name", "Class or Method"> name{};
  Field<SymbolRef, "reason", "Reason"> reason{};
  Field<Text, "kind", "Kind of Reason"> kind{};  // The name of a SkipKind.
};

struct CallSite {
  static constexpr Type kType{"jloupe.CallSite", TypeId::CallSite, "Method or Allocation"};
  StartTime start_time{};
  Field<Int, "site", "Id"> site{};
  Field<MethodRef, "method", "Method"> method{};
  Field<Int, "line", "Line"> line{};
  LoaderId loader{};
  Field<ClassRef, "allocated", "Allocated Class"> allocated{};
};

struct CallNode {
  static constexpr Type kType{"jloupe.CallNode", TypeId::CallNode, "Node of a Call Tree"};
  StartTime start_time{};
  Field<Long, "node", "Id"> node{};
  Field<Long, "parent", "Id of the Caller's Node"> parent{};
  Field<Int, "site", "Id of the Site"> site{};
  Field<Boolean, "flat", "Has Any Caller"> is_flat{};
};

struct Calls {
  static constexpr Type kType{"jloupe.Calls", TypeId::Calls, "Calls"};
  StartTime start_time{};
  NamedThread thread{};
  Field<Long, "node", "Id of the Node"> node{};
  Field<Long, "calls", "Calls or Objects"> calls{};
  Field<Nanoseconds, "netTime", "Net Time"> net_time{};
  Field<Nanoseconds, "waitingTime", "Waiting Time"> waiting_time{};
  Field<Boolean, "folded", "Has Folded Callees"> has_folded{};
};

}  // namespace jloupe::schema
