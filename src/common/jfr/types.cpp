#include "common/jfr/types.h"

#include <array>

namespace jloupe::jfr {
namespace {

using Field = FieldDeclaration;
using Kind = TypeDeclaration::Kind;
using enum Field::Form;
using enum TypeId;

constexpr Field kName{"name", "Name", Symbol, Constant};
constexpr Field kModifiers{"modifiers", "Access Modifiers", Int};
constexpr Field kLoader{"classLoader", "Class Loader", ClassLoader, Constant};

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
    {DataAmount, Kind::UnitAnnotation, "jdk.jfr.DataAmount", "", kOneText},

    {Symbol, Kind::Wrapper, "jdk.types.Symbol", "Symbol", kSymbol},
    {ClassLoader, Kind::Struct, "jdk.types.ClassLoader", "Java Class Loader", kClassLoader},
    {Module, Kind::Struct, "jdk.types.Module", "Module", kModule},
    {Package, Kind::Struct, "jdk.types.Package", "Package", kPackage},
    {Class, Kind::Struct, "java.lang.Class", "Java Class", kClass},
    {Method, Kind::Struct, "jdk.types.Method", "Java Method", kMethod},
    {TypeId::FrameType, Kind::Wrapper, "jdk.types.FrameType", "Frame Type", kFrameType},
    {StackTrace, Kind::Struct, "jdk.types.StackTrace", "Stack Trace", kStackTrace},
    {ThreadGroup, Kind::Struct, "jdk.types.ThreadGroup", "Thread Group", kThreadGroup},
    {Thread, Kind::Struct, "java.lang.Thread", "Thread", kThread},
    {TypeId::ThreadState, Kind::Wrapper, "jdk.types.ThreadState", "Java Thread State",
     kThreadState},
});

}  // namespace

std::span<const TypeDeclaration> basicTypes() {
  return kTypes;
}

}  // namespace jloupe::jfr
