#include "agent/classfile/bytecode.h"

#include <algorithm>
#include <array>

namespace jloupe::agent::classfile {
namespace {

// Opcodes in a row that have one size, with a digit for each.
struct OpcodeRun {
  std::uint8_t size;
  std::string_view pops;
  std::string_view pushes;
};

constexpr auto kOpcodeRuns = std::to_array<OpcodeRun>({
    {1, "0000000000000000", "0111111112211122"},          // nop, constants
    {2, "0", "1"},                                        // bipush
    {3, "0", "1"},                                        // sipush
    {2, "0", "1"},                                        // ldc
    {3, "00", "12"},                                      // ldc_w, ldc2_w
    {2, "00000", "12121"},                                // loads
    {1, "00000000000000000000", "11112222111122221111"},  // loads of locals 0 to 3
    {1, "22222222", "12121111"},                          // array loads
    {2, "12121", "00000"},                                // stores
    {1, "11112222111122221111", "00000000000000000000"},  // stores to locals 0 to 3
    {1, "34343333", "00000000"},                          // array stores
    {1, "120000000", "000000000"},                        // pop, dup, swap
    {1, "24242424242424242424", "12121212121212121212"},  // add to rem
    {1, "1212232323242424", "1212121212121212"},          // neg, shifts, logic
    {3, "0", "0"},                                        // iinc
    {1, "111222111222111", "212112122121111"},            // conversions
    {1, "42244", "11111"},                                // comparisons
    {3, "1111112222222200", "0000000000000001"},          // if, goto, jsr
    {2, "0", "0"},                                        // ret
    {0, "11", "00"},                                      // switches
    {1, "121210", "000000"},                              // returns
    {3, "0000000", "0000000"},                            // fields, calls
    {5, "00", "00"},                                      // invokeinterface, invokedynamic
    {3, "0", "1"},                                        // new
    {2, "1", "1"},                                        // newarray
    {3, "1", "1"},                                        // anewarray
    {1, "11", "10"},                                      // arraylength, athrow
    {3, "11", "11"},                                      // checkcast, instanceof
    {1, "11", "00"},                                      // monitors
    {0, "0", "0"},                                        // wide
    {4, "0", "1"},                                        // multianewarray
    {3, "11", "00"},                                      // ifnull, ifnonnull
    {5, "00", "01"},                                      // goto_w, jsr_w
});

struct OpcodeTraits {
  std::uint8_t size;
  StackEffect effect;
};

constexpr auto kOpcodes = [] {
  std::array<OpcodeTraits, kJsrW + 1> traits{};
  std::size_t opcode = 0;
  for (const auto& [size, pops, pushes] : kOpcodeRuns) {
    for (std::size_t i = 0; i < pops.size(); ++i) {
      traits.at(opcode++) = {size, {std::size_t(pops[i] - '0'), std::size_t(pushes.at(i) - '0')}};
    }
  }
  return traits;
}();
static_assert(kOpcodes[kJsrW].size == 5 && kOpcodes[kIinc].size == 3);

constexpr std::size_t paddingAfter(std::size_t offset) {
  return 3 - offset % 4;
}

void readSwitch(ByteReader& in, Instruction& instruction) {
  in.take(paddingAfter(instruction.offset));
  instruction.targets.push_back(instruction.offset + in.u4());
  const bool is_table = instruction.opcode == kTableSwitch;
  const std::uint32_t first = in.u4();
  for (std::uint32_t cases = is_table ? in.u4() - first + 1 : first; cases > 0; --cases) {
    if (!is_table) in.u4();
    instruction.targets.push_back(instruction.offset + in.u4());
  }
}

Instruction readInstruction(ByteReader& in, std::uint32_t offset) {
  const std::string_view start = in.rest();
  Instruction instruction{offset, in.u1(), {}, {}};
  const std::uint8_t opcode = instruction.opcode;
  if (opcode > kJsrW) throw MalformedClass();
  if (instruction.isSwitch()) {
    readSwitch(in, instruction);
  } else if (opcode == kWide) {
    instruction.opcode = in.u1();
    if (instruction.opcode > kAstore && instruction.opcode != kIinc && instruction.opcode != kRet) {
      throw MalformedClass();
    }
    in.take(instruction.opcode == kIinc ? 4 : 2);
  } else if (opcode >= kGotoW) {
    instruction.targets.push_back(offset + in.u4());
  } else if ((opcode >= kIfeq && opcode <= kJsr) || opcode >= kIfNull) {
    instruction.targets.push_back(offset + static_cast<std::int16_t>(in.u2()));
  } else {
    in.take(kOpcodes[opcode].size - 1);
  }
  instruction.bytes = in.since(start);
  return instruction;
}

void writeSwitch(const Instruction& instruction, const Relocation& moved, ByteWriter& out) {
  const std::size_t offset = out.size();
  const bool is_table = instruction.opcode == kTableSwitch;
  ByteReader in(instruction.bytes.substr(1 + paddingAfter(instruction.offset)));
  out.u1(instruction.opcode).append(std::string(paddingAfter(offset), '\0'));
  for (const std::uint32_t& target : instruction.targets) {
    const bool is_default = &target == instruction.targets.data();
    if (!is_default && !is_table) out.append(in.take(4));
    in.u4();
    out.u4(moved.startAt(target) - offset);
    if (is_default) out.append(in.take(is_table ? 8 : 4));
  }
}

}  // namespace

bool Instruction::fallsThrough() const {
  return !isReturn() && !isSwitch() && opcode != kThrow && opcode != kGoto && opcode != kGotoW &&
         opcode != kRet;
}

std::uint16_t Instruction::local() const {
  ByteReader in(bytes);
  return in.u1() == kWide ? ByteReader(bytes.substr(2)).u2() : in.u1();
}

std::vector<std::uint32_t> Instruction::switchKeys() const {
  ByteReader in(bytes.substr(1 + paddingAfter(offset)));
  in.u4();
  const std::uint32_t lowest_or_count = in.u4();
  if (opcode == kTableSwitch) return {lowest_or_count};
  std::vector<std::uint32_t> keys;
  for (; !in.rest().empty(); in.u4()) keys.push_back(in.u4());
  return keys;
}

StackEffect stackEffectOf(const Instruction& instruction, const ConstantPool& pool) {
  const std::uint8_t opcode = instruction.opcode;
  if (opcode == kNewNestedArrays) return {static_cast<std::uint8_t>(instruction.bytes.back()), 1};
  if (opcode < kGetStatic || opcode > kInvokeDynamic) return kOpcodes[opcode].effect;

  const std::string_view descriptor = pool.member(instruction.constant()).descriptor;
  switch (opcode) {
    case kGetStatic: return {0, slotsOf(descriptor)};
    case kPutStatic: return {slotsOf(descriptor), 0};
    case kGetField: return {1, slotsOf(descriptor)};
    case kPutField: return {1 + slotsOf(descriptor), 0};
    default: break;
  }
  std::size_t pops = opcode == kInvokeStatic || opcode == kInvokeDynamic ? 0 : 1;
  std::size_t result = 2;
  for (const std::string_view type : parametersOf(descriptor)) {
    pops += slotsOf(type);
    result += type.size();
  }
  return {pops, slotsOf(descriptor.substr(result))};
}

Bytecode::Bytecode(std::string_view attribute) {
  ByteReader in(attribute);
  max_stack = in.u2();
  max_locals = in.u2();
  size = in.u4();
  if (size == 0 || size > UINT16_MAX) throw MalformedClass();
  for (ByteReader code(in.take(size)); !code.rest().empty();) {
    instructions.push_back(readInstruction(code, size - code.rest().size()));
  }
  for (int count = in.u2(); count > 0; --count) {
    handlers.push_back({in.u2(), in.u2(), in.u2(), in.u2()});
    if (handlers.back().target >= size) throw MalformedClass();
  }
  attributes = readAttributes(in);
  in.requireEnd();
  for (const Instruction& instruction : instructions) {
    for (const std::uint32_t target : instruction.targets) {
      if (target >= size) throw MalformedClass();
    }
  }
}

std::size_t Bytecode::indexAt(std::size_t offset) const {
  const auto found = std::ranges::lower_bound(instructions, offset, {}, &Instruction::offset);
  if ((found == instructions.end() ? size : found->offset) != offset) throw MalformedClass();
  return found - instructions.begin();
}

std::uint32_t Bytecode::endOfLoops() const {
  std::uint32_t end = 0;
  for (const Instruction& instruction : instructions) {
    const auto isBehind = [&](std::uint32_t target) { return target <= instruction.offset; };
    if (std::ranges::any_of(instruction.targets, isBehind)) end = instruction.offset + 1;
    if (instruction.opcode == kRet && end != 0) end = instruction.offset + 1;
  }
  // A handler that stands before the code which it covers can lead back into a loop.
  for (const Handler& handler : handlers) {
    if (handler.target < end) end = std::max<std::uint32_t>(end, handler.end);
  }
  return end;
}

void writeInstruction(const Instruction& instruction, const Relocation& moved, ByteWriter& out) {
  if (instruction.isSwitch()) return writeSwitch(instruction, moved, out);
  if (instruction.targets.empty()) {
    out.append(instruction.bytes);
    return;
  }
  const auto distance =
      static_cast<std::int32_t>(moved.startAt(instruction.targets.front()) - out.size());
  if (instruction.opcode >= kGotoW) {
    out.u1(instruction.opcode).u4(distance);
  } else if (distance == static_cast<std::int16_t>(distance)) {
    out.u1(instruction.opcode).u2(distance);
  } else {
    throw CannotRewrite("with probes, one of its branches would not reach");
  }
}

std::size_t sizeAt(const Instruction& instruction, std::size_t offset) {
  if (!instruction.isSwitch()) return instruction.bytes.size();
  return instruction.bytes.size() - paddingAfter(instruction.offset) + paddingAfter(offset);
}

}  // namespace jloupe::agent::classfile
