#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "agent/classfile/class_file.h"

// The attribute Code, decoded. It refers to the bytes.

namespace jloupe::agent::classfile {

// Those that the rewriter looks at or writes.
enum Opcode : std::uint8_t {
  kLconst0 = 9,
  kSipush = 17,
  kLdc = 18,
  kLdcW = 19,
  kLdc2W = 20,
  kLload = 22,
  kAload = 25,
  kAload0 = 42,
  kIstore = 54,
  kLstore = 55,
  kAstore = 58,
  kIstore0 = 59,
  kAstore3 = 78,
  kDup = 89,
  kDup2X2 = 94,
  kSwap = 95,
  kIinc = 132,
  kIfeq = 153,
  kGoto = 167,
  kJsr = 168,
  kRet = 169,
  kTableSwitch = 170,
  kLookupSwitch = 171,
  kIreturn = 172,
  kLreturn = 173,
  kReturn = 177,
  kGetStatic = 178,
  kPutStatic = 179,
  kGetField = 180,
  kPutField = 181,
  kInvokeVirtual = 182,
  kInvokeSpecial = 183,
  kInvokeStatic = 184,
  kInvokeDynamic = 186,
  kNew = 187,
  kNewArray = 188,
  kNewObjectArray = 189,
  kThrow = 191,
  kCheckCast = 192,
  kInstanceOf = 193,
  kWide = 196,
  kNewNestedArrays = 197,
  kIfNull = 198,
  kIfNonNull = 199,
  kGotoW = 200,
  kJsrW = 201,
};

struct Instruction {
  std::uint32_t offset;
  std::uint8_t opcode;  // For `wide`, the one that it widens.
  std::string_view bytes;
  std::vector<std::uint32_t> targets;  // Of a switch, the default is first.

  [[nodiscard]] bool isReturn() const { return opcode >= kIreturn && opcode <= kReturn; }
  [[nodiscard]] bool isSwitch() const { return opcode == kTableSwitch || opcode == kLookupSwitch; }
  [[nodiscard]] bool fallsThrough() const;
  [[nodiscard]] std::uint16_t constant() const { return ByteReader(bytes.substr(1)).u2(); }
  [[nodiscard]] std::uint16_t local() const;  // Of a load or a store in its long form.
  [[nodiscard]] std::vector<std::uint32_t> switchKeys() const;  // Of a table, only the lowest.
};

struct StackEffect {
  std::size_t pops;
  std::size_t pushes;
};

// In words. Not for `dup` and its kin, or `swap`.
StackEffect stackEffectOf(const Instruction& instruction, const ConstantPool& pool);

struct Handler {
  std::uint16_t start;
  std::uint16_t end;
  std::uint16_t target;
  std::uint16_t type;  // 0 for any.

  [[nodiscard]] bool covers(std::uint32_t offset) const { return offset >= start && offset < end; }
};

struct Bytecode {
  // Throws MalformedClass.
  explicit Bytecode(std::string_view attribute);

  // Of the instruction that starts there, or one past the last. Throws MalformedClass.
  [[nodiscard]] std::size_t indexAt(std::size_t offset) const;
  // One past the last jump backwards, or 0. A frame that has got so far will loop no more.
  [[nodiscard]] std::uint32_t endOfLoops() const;

  std::uint16_t max_stack;
  std::uint16_t max_locals;
  std::size_t size;
  std::vector<Instruction> instructions;
  std::vector<Handler> handlers;
  std::vector<Attribute> attributes;
};

// Where a rewriting has put each instruction, by its index, and then the end of the code.
struct Relocation {
  const Bytecode& code;
  std::vector<std::uint32_t> starts{};        // With the probes that stand before it.
  std::vector<std::uint32_t> instructions{};  // Without them.

  [[nodiscard]] std::uint32_t startAt(std::size_t offset) const {
    return starts[code.indexAt(offset)];
  }
  [[nodiscard]] std::uint32_t instructionAt(std::size_t offset) const {
    return instructions[code.indexAt(offset)];
  }
};

// Appends it with its targets moved. Throws CannotRewrite if a branch no longer reaches.
void writeInstruction(const Instruction& instruction, const Relocation& moved, ByteWriter& out);

// A switch is padded to a multiple of four.
std::size_t sizeAt(const Instruction& instruction, std::size_t offset);

}  // namespace jloupe::agent::classfile
