#pragma once

#include "common/events/schema/write.h"

// The machine code in which samples fell.

namespace jloupe::schema {

using CodeMethod = Field<MethodRef, "method", "Method">;
using CodeAddress = Field<Address, "address", "Address">;
using CodeSize = Field<Int, "size", "Size">;

// The JDK's type, of which stack traces are made too.
struct StackFrame {
  static constexpr Type kType{"jdk.types.StackFrame", TypeId::StackFrame, "Stack Frame"};
  Field<MethodRef, "method", "Java Method"> method{};
  Field<Int, "lineNumber", "Line Number"> line_number{};
  Field<Int, "bytecodeIndex", "Bytecode Index"> bytecode_index{};
  Field<Ref<TypeId::FrameType>, "type", "Frame Type"> type{};
};

struct Code {
  static constexpr Type kType{"jloupe.Code", TypeId::Code, "Generated Code"};
  StartTime start_time{};
  Id id{};
  Field<Text, "kind", "Kind"> kind{};
  CodeMethod method{};
  CodeAddress address{};
  CodeSize size{};
  Field<Int, "compileId", "Compile Id"> compile_id{};
  Field<Text, "compiler", "Compiler"> compiler{};
  Field<Int, "tier", "Tier"> tier{};
  Field<Boolean, "osr", "On-Stack Replacement"> is_osr{};
  Field<Boolean, "detailed", "Has Full Debug Info"> is_detailed{};
  Field<Int, "verifiedEntry", "Offset of the Verified Entry"> verified_entry{};
  Field<Int, "stubsOffset", "Offset of the Stubs"> stubs_offset{};
  Field<Binary, "bytes", "Machine Code"> bytes{};
  Field<Array<StackFrame>, "methods", "Methods of the Scopes and Targets"> methods{};
  Field<Binary, "scopes", "Packed Scopes"> scopes{};
  Field<Binary, "records", "Packed Debug Records"> records{};
  Field<Binary, "targets", "Packed Call Targets"> targets{};
};

struct NativeCode {
  static constexpr Type kType{"jloupe.NativeCode", TypeId::NativeCode, "Native Function"};
  StartTime start_time{};
  Id id{};
  CodeMethod method{};
  CodeAddress address{};
  CodeSize size{};
  Field<SymbolRef, "library", "Path of the Library"> library{};
  Field<SymbolRef, "buildId", "Build Id"> build_id{};
  Field<Address, "fileAddress", "Address in the Library"> file_address{};
};

struct LoggedCode {
  static constexpr Type kType{"jloupe.LoggedCode", TypeId::LoggedCode, "Code from a Log"};
  StartTime start_time{};
  Id id{};
  Field<Text, "architecture", "Architecture"> architecture{};
  Field<Binary, "printed", "Packed Instructions"> printed{};
  Field<Binary, "callees", "Packed Callees"> callees{};
  Field<Binary, "gaps", "Packed Gaps"> gaps{};
};

struct SourceFile {
  static constexpr Type kType{"jloupe.SourceFile", TypeId::SourceFile, "Source File"};
  StartTime start_time{};
  Field<ClassRef, "type", "Class"> type{};
  Field<Text, "file", "Source File"> file{};
};

}  // namespace jloupe::schema
