#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "agent/classfile/bytecode.h"

// The attributes of code that say where its lines, variables and annotated types are.

namespace jloupe::agent::classfile {

// With its offsets moved. Nothing for an attribute that the JVM ignores and that could hold any.
std::optional<std::string> relocatedTable(std::string_view name, std::string_view data,
                                          const Relocation& moved);

class LineTable {
 public:
  LineTable(const Bytecode& code, const ConstantPool& pool);

  // 0 if unknown.
  [[nodiscard]] std::uint16_t lineAt(std::uint32_t offset) const;

 private:
  std::map<std::uint32_t, std::uint16_t> starts_;
};

}  // namespace jloupe::agent::classfile
