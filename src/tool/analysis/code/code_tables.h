#pragma once

#include <span>
#include <string>
#include <vector>

#include "tool/analysis/code/heat.h"
#include "tool/analysis/query/selection.h"

// Tables of where the sampled instruction was. They need no machine code. The hottest row is first.

namespace jloupe::tool {

// "C2", "C1", "interpreter", "stubs", "JVM", "kernel", or a library's file name.
struct OriginRow {
  std::string name;
  Heat heat;
};

// One compilation, stub or function, with all that it inlines.
struct CodeRow {
  MethodId method{};
  CodeId code = kNoCode;
  std::string kind;  // As describeCode() has it, or the origin if there is no code.
  Heat heat;
};

// Of one line or one method, wherever it ran: interpreted, compiled, inlined or unrolled.
struct SourceRow {
  MethodId method{};
  std::int32_t line = kNoLine;
  Heat heat;
  std::size_t instructions = 0;  // Compiled ones that have samples.
  std::size_t versions = 0;      // The compilations that hold them.
};

struct CodeTables {
  std::vector<OriginRow> origins;
  std::vector<CodeRow> code;
  std::vector<SourceRow> methods;
  std::vector<SourceRow> lines;
};

// Of the samples whose instruction is of a chosen method, or of one that is inlined in it.
CodeTables codeTables(std::span<const Selection> events, const IdVector<MethodId, bool>& chosen);

bool isInCompiledCode(const Profile& profile, const Sample& sample);

}  // namespace jloupe::tool
