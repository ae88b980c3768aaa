#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/profile/profile.h"

namespace jloupe::tool {

inline constexpr std::string_view kMegamorphicCode = "megamorphic";
inline constexpr std::string_view kNotInlinedCode = "not-inlined";
inline constexpr std::string_view kDeoptimizationCode = "deoptimization";
inline constexpr std::string_view kNeverCompiledCode = "never-compiled";
inline constexpr std::string_view kCodeCacheFullCode = "code-cache-full";

struct ReceiverShare {
  std::string type;
  double share = 0;
};

// The time that deoptimizations cost, by where it went.
struct TrapCosts {
  std::uint64_t unoptimized = 0;  // In the interpreter and in C1's code.
  std::uint64_t compiling = 0;
  std::uint64_t trapping = 0;  // In the JVM, as it replaces the frames.
};

// One thing that the JIT compiler did, with the samples that it is about.
struct JitRow {
  std::string_view code;
  MethodId method{};
  std::int32_t line = kNoLine;
  Tally tally{};
  // The samples' stacks as far as the call or the method. The compilers' have none.
  std::vector<std::pair<Stack, Tally>> stacks{};

  const JitDecision* decision = nullptr;  // Of most of the time. Null for deoptimizations.
  std::vector<MethodId> callees{};        // A line may have several megamorphic calls.
  std::vector<ReceiverShare> receivers{};
  std::uint64_t dispatch = 0;  // The time in vtable and itable stubs.

  std::uint64_t traps = 0;
  std::uint64_t traps_at_line = 0;
  std::size_t compilations = 0;  // That had traps.
  std::string trap_reason{};     // The commonest.
  TrapCosts trap_costs{};

  [[nodiscard]] bool isInferred() const { return decision != nullptr && decision->is_inferred; }
};

// Whether a glob matches its method, a callee or a receiver's method.
bool concerns(const JitRow& row, const Stacks& stacks, std::span<const std::string> globs);

// A stack, cut at its innermost compiled or interpreted frame.
struct RunningFrame {
  Stack callers;
  Stack frames;  // The method, and then those that are inlined in it. Empty without Java frames.
  Stack above;   // Stubs and native code.

  static RunningFrame of(const Stacks& stacks, Stack stack);

  [[nodiscard]] Stack withCallers() const {
    return {callers.data(), callers.size() + frames.size()};
  }
};

// "a.B" and "run" for "a.B.run(int)".
std::pair<std::string_view, std::string_view> classAndNameOf(std::string_view method);

}  // namespace jloupe::tool
