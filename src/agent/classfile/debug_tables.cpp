#include "agent/classfile/debug_tables.h"

#include <algorithm>

namespace jloupe::agent::classfile {
namespace {

// What holds from the first instruction on also holds in the probe before it. The JVM lets these
// tables point into an instruction, and some compilers do.
std::uint32_t movedBoundary(const Relocation& moved, std::size_t offset) {
  if (offset > moved.code.size) throw MalformedClass();
  const auto& all = moved.code.instructions;
  const auto next = std::ranges::lower_bound(all, offset, {}, &Instruction::offset);
  return offset == 0 ? 0 : moved.starts[next - all.begin()];
}

void copyRange(ByteReader& in, const Relocation& moved, ByteWriter& out) {
  const std::size_t start = in.u2();
  const std::uint32_t moved_start = movedBoundary(moved, start);
  out.u2(moved_start).u2(movedBoundary(moved, start + in.u2()) - moved_start);
}

void copyLine(ByteReader& in, const Relocation& moved, ByteWriter& out) {
  out.u2(movedBoundary(moved, in.u2()));
  out.append(in.take(2));
}

void copyVariable(ByteReader& in, const Relocation& moved, ByteWriter& out) {
  copyRange(in, moved, out);
  out.append(in.take(6));
}

void copyTypeAnnotation(ByteReader& in, const Relocation& moved, ByteWriter& out) {
  constexpr std::uint8_t kOfVariable = 0x40;
  constexpr std::uint8_t kOfHandler = 0x42;
  constexpr std::uint8_t kOfTypeArgument = 0x47;
  constexpr std::uint8_t kLastTarget = 0x4b;
  const std::uint8_t target = in.u1();
  if (target < kOfVariable || target > kLastTarget) throw MalformedClass();
  out.u1(target);
  if (target < kOfHandler) {
    std::uint16_t ranges = in.u2();
    for (out.u2(ranges); ranges > 0; --ranges) {
      copyRange(in, moved, out);
      out.append(in.take(2));
    }
  } else if (target == kOfHandler) {
    out.append(in.take(2));  // New handlers come after the old.
  } else {
    out.u2(moved.instructionAt(in.u2()));
    if (target >= kOfTypeArgument) out.u1(in.u1());
  }
  const std::string_view path_and_annotation = in.rest();
  in.take(std::size_t{2} * in.u1());
  skipAnnotation(in);
  out.append(in.since(path_and_annotation));
}

}  // namespace

std::optional<std::string> relocatedTable(std::string_view name, std::string_view data,
                                          const Relocation& moved) {
  auto* copy_entry = copyLine;
  if (name == "LocalVariableTable" || name == "LocalVariableTypeTable") {
    copy_entry = copyVariable;
  } else if (name == "RuntimeVisibleTypeAnnotations" || name == "RuntimeInvisibleTypeAnnotations") {
    copy_entry = copyTypeAnnotation;
  } else if (name != "LineNumberTable") {
    return std::nullopt;
  }
  try {
    ByteReader in(data);
    ByteWriter out;
    std::uint16_t count = in.u2();
    for (out.u2(count); count > 0; --count) copy_entry(in, moved, out);
    in.requireEnd();
    return out.bytes();
  } catch (const MalformedClass&) {
    // Other rewriters leave these stale, and the JVM does not mind.
    if (copy_entry == copyTypeAnnotation) return std::nullopt;
    throw;
  }
}

LineTable::LineTable(const Bytecode& code, const ConstantPool& pool) {
  for (const Attribute& attribute : code.attributes) {
    if (pool.text(attribute.name) != "LineNumberTable") continue;
    ByteReader in(attribute.data);
    for (int count = in.u2(); count > 0; --count) {
      const std::uint16_t start = in.u2();
      starts_.emplace(start, in.u2());
    }
  }
}

std::uint16_t LineTable::lineAt(std::uint32_t offset) const {
  const auto after = starts_.upper_bound(offset);
  return after == starts_.begin() ? 0 : std::prev(after)->second;
}

}  // namespace jloupe::agent::classfile
