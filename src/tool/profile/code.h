#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/profile/ids.h"
#include "tool/profile/stacks.h"

namespace jloupe::tool {

inline constexpr CodeId kNoCode{std::numeric_limits<std::uint32_t>::max()};

inline constexpr std::uint32_t kLargestCode = 16 << 20;

// Frames of generated code that no Java method names.
inline constexpr std::string_view kInterpreterFrame = "Interpreter";
inline constexpr std::string_view kUnknownFrame = "[unknown]";
inline constexpr std::string_view kAmbiguousFrame = "[ambiguous code]";

inline constexpr std::string_view kUnknownCompiler = "jit";

enum class Architecture : std::uint8_t { X86_64, AArch64 };

enum class CodeKind : std::uint8_t {
  Compiled,     // One compilation of a Java method, or the wrapper of a native method.
  Stub,         // Other generated code.
  Interpreter,  // One codelet, such as "iadd".
  Native,       // A function of a library.
};

// One place in one method, and the chain of calls by which it was inlined.
struct CodeScope {
  static constexpr std::uint32_t kNoCaller = std::numeric_limits<std::uint32_t>::max();

  MethodId method{};
  std::int32_t line = kNoLine;
  std::int32_t bytecode_index = -1;
  std::uint32_t caller = kNoCaller;  // An earlier scope of the same code.
};

// The instructions from the record before this one up to `offset`, not included, have this scope.
struct DebugRecord {
  std::uint32_t offset = 0;
  std::uint32_t scope = 0;
};

struct NamedAddress {
  std::uint64_t address = 0;
  std::string name;
};

struct Compilation {
  std::int32_t id = 0;
  std::string compiler;  // "c1", "c2", "jvmci" or "jit". Empty for a native method's wrapper.
  int tier = 0;
  bool is_osr = false;
  bool is_detailed = true;  // If not, it has debug records only at safepoints.
  // From the start of the code. Stubs and handlers follow the method's own instructions.
  std::uint32_t verified_entry = 0;
  std::uint32_t stubs_offset = 0;
};

struct LibraryPlace {
  std::string path;
  std::string build_id;       // In lowercase hex. Empty if the library has none.
  std::uint64_t address = 0;  // Of the function, as the file's own symbols count.
};

struct CodeText {
  std::uint32_t offset = 0;
  std::string text;
};

struct CodeGap {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// What only code from a log has. Each list is sorted.
struct LoggedParts {
  Architecture architecture = Architecture::X86_64;
  std::vector<CodeText> printed;  // The instructions as hsdis wrote them, in place of bytes.
  std::vector<CodeText> callees;  // What an instruction calls. Its own target may be a resolver.
  std::vector<CodeGap> gaps;      // That the log lacks. The bytes may end at the last one.
};

// A piece of machine code in which samples fell. Addresses are reused, so a sample names its code.
struct Code {
  CodeKind kind = CodeKind::Compiled;
  RecordingId recording{};
  MethodId name{};
  std::string descriptor;  // Of a Java method.
  std::uint64_t address = 0;
  std::uint32_t size = 0;  // 0 if unknown.
  // Empty for a library's code, and where the agent did not or could not copy it.
  // There are no scopes or targets then.
  std::string bytes;
  std::vector<CodeScope> scopes;
  std::vector<DebugRecord> records;   // By offset.
  std::vector<NamedAddress> targets;  // What it may call or jump to, by address.
  Compilation compilation;            // For CodeKind::Compiled.
  LibraryPlace library;               // For CodeKind::Native.
  std::optional<LoggedParts> logged{};

  [[nodiscard]] bool hasInstructions() const {
    return !bytes.empty() || (logged && !logged->printed.empty());
  }
};

}  // namespace jloupe::tool
